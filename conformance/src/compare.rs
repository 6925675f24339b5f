/// Panics with the start of a unified diff, since the texts compared here run to megabytes.
#[track_caller]
pub fn assert_same_text(what: &str, expected: &str, actual: &str) {
    if expected != actual {
        let diff = similar::TextDiff::from_lines(expected, actual);
        let diff = diff.unified_diff().header("expected", "opdoc").to_string();
        let start: Vec<&str> = diff.lines().take(60).collect();
        panic!("{what} differs ({} lines of diff):\n{}", diff.lines().count(), start.join("\n"));
    }
}
