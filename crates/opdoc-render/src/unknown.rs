use opdoc_source::{Text, Unknown};

use crate::catalogue::inline;

/// What stands in place of a field that reading could not decide. It is one line, and safe in a table.
pub fn unknown(unknown: &Unknown) -> Text {
    let mut marker = Text::from("**[unknown: ");
    marker.push_written(&inline::message(&unknown.reason), unknown.span);
    marker.push_str("]**");
    marker
}
