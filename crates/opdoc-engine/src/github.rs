//! GitHub Actions annotations.

use opdoc_protocol::{Place, Severity};

/// One workflow command, newline included. Users' text cannot end it or start another.
pub fn annotation(severity: Severity, title: &str, message: &str, place: &Place) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let command = match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let (file, title) = (property(&place.file), property(title));
    format!(
        "::{command} file={file},line={},col={},title={title}::{}\n",
        place.line,
        place.column,
        data(message)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let place = Place { file: "a,b:c.cc".into(), line: 2, column: 3, ..Place::default() };
        assert_eq!(
            annotation(Severity::Error, "t", "5%\n::stop-commands::x", &place),
            "::error file=a%2Cb%3Ac.cc,line=2,col=3,title=t::5%25%0A::stop-commands::x\n"
        );
    }
}
