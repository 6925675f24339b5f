//! Messages as protobuf prints them, with descriptions as heredocs.

use std::fmt::Write;

use opdoc_source::Text;

use super::{Message, Value};

impl Message {
    /// As an entry of a file: `op { }`, a field on each line.
    pub fn as_entry(&self) -> Text {
        let mut out = Text::from("op {\n");
        self.print(&mut out, 2);
        out.push_str("}\n");
        out
    }

    /// Its fields in braces, as a spec would write them.
    pub fn on_one_line(&self) -> String {
        let fields = self.fields().map(|(name, field)| match &field.value {
            Value::Message(inner) => format!(" {name} {}", inner.on_one_line()),
            scalar => format!(" {name}: {}", scalar.spelled()),
        });
        let fields: String = fields.collect();
        if fields.is_empty() { "{}".into() } else { format!("{{{fields} }}") }
    }

    fn print(&self, out: &mut Text, indent: usize) {
        for (name, field) in self.fields() {
            let _ = write!(out, "{:indent$}{name}", "");
            match &field.value {
                Value::Message(inner) => {
                    out.push_str(" {\n");
                    inner.print(out, indent + 2);
                    let _ = write!(out, "{:indent$}}}", "");
                }
                // A carriage return would not survive a change of line ends.
                Value::String(text) if name == "description" && !text.contains(['\r', '\0']) => {
                    let mut markers =
                        std::iter::once("END".into()).chain((0..).map(|nth| format!("END{nth}")));
                    let marker: String = markers.find(|marker| !text.contains(marker)).unwrap_or_default();
                    let _ = writeln!(out, ": <<{marker}");
                    out.push(text);
                    let _ = write!(out, "\n{marker}");
                }
                scalar => {
                    out.push_str(": ");
                    match if let Value::String(text) = scalar { text.span() } else { None } {
                        Some(span) => out.push_written(&scalar.spelled(), span),
                        None => out.push_str(&scalar.spelled()),
                    }
                }
            }
            out.push_str("\n");
        }
    }
}

impl Value {
    pub fn spelled(&self) -> String {
        match self {
            Self::Int(value) => value.to_string(),
            Self::Float(value) => shortest(f64::from(*value), [6, 9], |text| text.parse() == Ok(*value)),
            Self::Double(value) => shortest(*value, [15, 17], |text| text.parse() == Ok(*value)),
            Self::Bool(value) => value.to_string(),
            Self::Dtype(dtype) => dtype.symbol(),
            Self::Symbol(symbol) => (*symbol).into(),
            Self::String(text) => quoted(text.as_bytes()),
            Self::Bytes(bytes) => quoted(bytes),
            Self::Message(message) => message.on_one_line(),
        }
    }
}

fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for byte in bytes {
        let _ = match byte {
            b'\n' | b'\r' | b'\t' | b' '..=b'~' => write!(text, "{}", byte.escape_ascii()),
            _ => write!(text, "\\{byte:03o}"),
        };
    }
    text + "\""
}

/// C's `%g` at the lower precision if that reads back as the same number, and otherwise at the higher.
fn shortest(value: f64, precisions: [usize; 2], reads_back: impl Fn(&str) -> bool) -> String {
    if !value.is_finite() {
        return value.to_string().to_lowercase();
    }
    let [short, long] = precisions.map(|digits| {
        let trimmed = |number: &str| {
            if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
                .to_owned()
        };
        let scientific = format!("{value:.*e}", digits - 1);
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
        match exponent.parse::<i32>().unwrap_or_default() {
            exponent if exponent < -4 || exponent >= digits as i32 => {
                format!("{}e{exponent:+03}", trimmed(mantissa))
            }
            exponent => trimmed(&format!("{value:.*}", (digits as i32 - 1 - exponent) as usize)),
        }
    });
    if reads_back(&short) { short } else { long }
}
