//! Default values, as Python and numpy print them.

use opdoc_schema::{DefaultValue, Dialect};

/// What follows "default is".
pub fn format_default(value: &DefaultValue, dialect: Dialect) -> String {
    match value {
        DefaultValue::Int(int) => int.to_string(),
        DefaultValue::Float(float) => float_default(f64::from(*float), dialect),
        DefaultValue::String(text) | DefaultValue::Symbol(text) => text.clone(),
        DefaultValue::List(items) => {
            format!(
                "[{}]",
                items
                    .iter()
                    .map(|item| quoted(&format_default(item, dialect)))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
    }
}

fn float_default(value: f64, dialect: Dialect) -> String {
    if !value.is_finite() {
        return value.to_string().to_lowercase();
    }
    let rounded = (value * 1e5).round_ties_even() / 1e5;
    let is_plain = rounded == 0.0 || (1e-4..1e16).contains(&rounded.abs());
    let short = if is_plain { format!("{rounded:?}") } else { with_python_exponent(&format!("{rounded:e}")) };
    let is_lost = dialect.exact_small_floats && rounded == 0.0 && value != 0.0;
    if is_lost || short.len() > 10 {
        format!("({})", with_python_exponent(&format!("{value:.6e}")))
    } else {
        short
    }
}

fn with_python_exponent(scientific: &str) -> String {
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    format!("{mantissa}e{:+03}", exponent.parse::<i32>().unwrap_or_default())
}

/// Python's `repr` of a string.
fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let body = text.chars().map(|character| match character {
        '\\' | '\n' | '\r' | '\t' => character.escape_default().to_string(),
        _ if character == quote => format!("\\{quote}"),
        _ if character.is_control() || character == '\u{a0}' => format!("\\x{:02x}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("{quote}{}{quote}", body.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    // The expected texts are those of the generator's own expression under numpy.
    #[test]
    fn floats_print_as_numpy_prints_them() {
        let old = Dialect { exact_small_floats: false, ..Dialect::default() };
        for (value, text) in
            [(1e-5, "1e-05"), (1e-4, "0.0001"), (1.0, "1.0"), (-1e-9, "-0.0"), (f32::MAX, "(3.402823e+38)")]
        {
            assert_eq!(format_default(&DefaultValue::Float(value), old), text);
        }
        assert_eq!(format_default(&DefaultValue::Float(1e-6), Dialect::default()), "(1.000000e-06)");
    }

    #[test]
    fn list_items_are_quoted() {
        let list = DefaultValue::List(vec![DefaultValue::Int(0), DefaultValue::String("it's".into())]);
        assert_eq!(format_default(&list, Dialect::default()), r#"['0', "it's"]"#);
    }
}
