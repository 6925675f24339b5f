//! Share links and embedding snippets. A link's fragment is `v1=`, then JSON in zlib in URL-safe Base64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use opdoc_protocol::TextFile;

use crate::snapshot::{Snapshot, VERSION};

/// Characters in a link that we make. Chat and issue trackers cut longer ones.
pub const LONGEST: usize = 32_000;
/// Bytes that a link may unpack to.
pub const LARGEST_CONTENT: usize = 4 << 20;

/// A link to `site` that opens `snapshot`, unless it would be too long.
pub fn encode(site: &str, snapshot: &Snapshot) -> Option<String> {
    let json = serde_json::to_vec(snapshot).ok().filter(|json| json.len() <= LARGEST_CONTENT)?;
    let packed = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, 9));
    Some(format!("{site}#v{VERSION}={packed}")).filter(|link| link.len() <= LONGEST)
}

/// What a fragment holds, or why it cannot be opened. `None` if it is no share link.
pub fn decode(fragment: &str) -> Option<Result<Snapshot, String>> {
    let (version, packed) = fragment.strip_prefix("#v")?.split_once('=')?;
    Some(match version.parse::<u32>().ok()? {
        VERSION => unpack(packed),
        other => {
            Err(format!("This link is of format {other}, from a newer opdoc. Reload the page to update."))
        }
    })
}

fn unpack(packed: &str) -> Result<Snapshot, String> {
    let damaged = || "This link is incomplete or damaged. Ask for it again, and copy all of it.".to_string();
    let bytes = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    let json =
        decompress_to_vec_zlib_with_limit(&bytes, LARGEST_CONTENT).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => {
                format!("This link unpacks to more than the limit of {} MiB.", LARGEST_CONTENT >> 20)
            }
            _ => damaged(),
        })?;
    let mut snapshot: Snapshot = serde_json::from_slice(&json).map_err(|_| damaged())?;
    // A link has no business with what this browser has stored.
    snapshot.project.uploads.clear();
    Ok(snapshot)
}

/// The HTML that embeds `files` in another page.
pub fn snippet(site: &str, attributes: &[(&str, String)], files: &[TextFile]) -> String {
    let quote = |text: &str| text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;");
    let mut html = format!(
        "<div>\n<script type=\"module\" src=\"{}widget.js\"></script>\n<opdoc-playground",
        quote(site)
    );
    for (name, value) in attributes {
        html += &if value.is_empty() { format!(" {name}") } else { format!(" {name}=\"{}\"", quote(value)) };
    }
    html += ">\n";
    for file in files {
        let (path, text) = (quote(&file.path), script_text(&file.text));
        // After a line break, the widget would take the file's own indent for the page's.
        let line_break = if text.starts_with([' ', '\t']) { "" } else { "\n" };
        html += &format!("<script type=\"text/plain\" data-file=\"{path}\">{line_break}{text}</script>\n");
    }
    html + "</opdoc-playground>\n</div>\n"
}

/// Puts a backslash in whatever would end a script element. The widget takes it out again.
fn script_text(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut escaped = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let rest = piece.trim_start_matches('\\');
        let is_special =
            rest.starts_with("!--") || rest.get(..7).is_some_and(|it| it.eq_ignore_ascii_case("/script"));
        escaped += if is_special { "<\\" } else { "<" };
        escaped += piece;
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::View;

    fn snapshot(text: &str) -> Snapshot {
        Snapshot::of("Test", &[TextFile { path: "a.rst".into(), text: text.into() }])
    }

    #[test]
    fn a_link_gives_back_what_it_was_made_from() {
        let sent = Snapshot { view: View::Markdown, opset: Some(13), ..snapshot("Größe 🙂\n=====\n") };
        assert_eq!(decode(&encode("", &sent).unwrap()), Some(Ok(sent)));
    }

    #[test]
    fn every_truncation_is_noticed() {
        let link = encode("", &snapshot("Title\n=====\n")).unwrap();
        for end in "#v1=".len()..link.len() {
            assert!(decode(&link[..end]).unwrap().unwrap_err().contains("incomplete"), "{end}");
        }
    }

    #[test]
    fn limits_hold_both_ways() {
        let huge = snapshot(&"a".repeat(LARGEST_CONTENT));
        assert_eq!(encode("", &huge), None);
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(&serde_json::to_vec(&huge).unwrap(), 1);
        assert!(unpack(&URL_SAFE_NO_PAD.encode(packed)).unwrap_err().contains("limit of 4 MiB"));
    }

    #[test]
    fn other_fragments_and_formats() {
        assert_eq!(decode("#view=1"), None);
        assert!(decode("#v2=AAAA").unwrap().unwrap_err().contains("newer"));
    }

    #[test]
    fn a_link_cannot_name_stored_files() {
        let mut sent = snapshot("");
        sent.project.uploads.push("key".into());
        assert!(decode(&encode("", &sent).unwrap()).unwrap().unwrap().project.uploads.is_empty());
    }

    #[test]
    fn a_file_cannot_end_its_script_element() {
        assert_eq!(
            script_text("a<b </SCRIPT> <\\/script <!-- é<é"),
            "a<b <\\/SCRIPT> <\\\\/script <\\!-- é<é"
        );
    }
}
