//! The ways between the source and the preview.

use opdoc_protocol::Origin;
use opdoc_protocol::schemas::OperatorId;

use super::{Action, Notice, Shown, State, is_page};

/// How far, in characters, the cursor may be from a literal for the preview to follow it.
const NEAR: u32 = 40;
/// How many lines from a click an origin may be. A heading has none, but the text below it does.
const NEAR_LINES: u32 = 3;

fn origins(state: &State) -> &[Origin] {
    state.shown().and_then(|shown| shown.preview()).map_or(&[], |preview| &preview.origins)
}

/// The line of the preview that was written at the cursor.
pub fn followed_line(state: &State) -> Option<u32> {
    let (cursor, open) = (state.cursor?, state.work.open.as_ref()?);
    let distance = |it: &Origin| it.place.from.saturating_sub(cursor) + cursor.saturating_sub(it.place.to);
    let near = origins(state).iter().filter(|it| it.place.file == *open && distance(it) <= NEAR);
    near.min_by_key(|it| (distance(it), it.place.to - it.place.from)).map(|it| it.line)
}

/// Goes to where a line of the preview was written, or else to the operator.
pub fn source_of_line(state: &State, line: u32) -> Option<Action> {
    let near = origins(state).iter().filter(|it| it.line.abs_diff(line) <= NEAR_LINES);
    let place = match (near.min_by_key(|it| (it.line.abs_diff(line), it.line < line)), &**state.shown()?) {
        (Some(origin), _) => &origin.place,
        (None, Shown::Operator(shown)) => &shown.place,
        _ => return None,
    };
    Some(Action::GoTo(place.clone()))
}

/// Follows a link to another operator, version or page of the project.
pub fn follow_link(state: &State, link: &str) -> Action {
    let (target, anchor) = link.split_once('#').unwrap_or((link, ""));
    let anchor = anchor.trim_start_matches("user-content-");
    let (name, version) = match anchor.rsplit_once('-').map(|(name, version)| (name, version.parse().ok())) {
        Some((name, Some(version))) => (name, Some(version)),
        _ => (anchor, None),
    };
    let is_named = |domain: &str, bare: &str| {
        name.eq_ignore_ascii_case(bare) && domain.is_empty() || name == format!("{domain}.{bare}")
    };
    if let Some(operator) = state.answers.operators.iter().find(|it| is_named(&it.domain, &it.name)) {
        return Action::ChooseOperator(OperatorId {
            name: operator.name.clone(),
            domain: operator.domain.clone(),
            version,
        });
    }
    let stem = |path: &str| format!("/{}", path.rsplit_once('.').map_or(path, |(stem, _)| stem));
    let wanted = stem(target.trim_start_matches(['.', '/']));
    let pages =
        state.files().iter().filter(|file| is_page(file.language) && stem(&file.path).ends_with(&wanted));
    let open = state.page.as_deref().unwrap_or_default();
    let kinship = |path: &str| {
        (path.bytes().zip(open.bytes()).take_while(|(a, b)| a == b).count(), usize::MAX - path.len())
    };
    match pages.max_by_key(|file| kinship(&file.path)) {
        Some(page) => Action::OpenFile(page.path.clone()),
        None => {
            let link = link.replace("user-content-", "");
            Action::Notify(Notice::info(
                format!("That link leads to {link}, which is not among these files."),
                &[],
            ))
        }
    }
}
