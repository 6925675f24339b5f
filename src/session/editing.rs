//! Changes to the files that do not come from the keyboard.

use std::collections::BTreeSet;

use opdoc_protocol::lessons::Replacement;
use opdoc_protocol::schemas::{Complete, Cursor};
use opdoc_protocol::workspace::ReadFile;
use opdoc_protocol::{Edit, Failure, Fix, Place, Query};
use wasm_bindgen::JsValue;

use super::Session;
use crate::bridge::to_js;
use crate::shared::Shared;
use crate::state::Action;

impl Session {
    pub async fn text(&self, path: &str) -> Result<Shared<str>, Failure> {
        match self.state().work.project.text(path) {
            Some(text) => Ok(text.clone()),
            None => Ok(self.ask(ReadFile { path: path.into() }).await?.text.into()),
        }
    }

    pub fn add_file(&self, path: String, text: Shared<str>) {
        self.dispatch(Action::SetFile(path.clone(), text));
        self.dispatch(Action::OpenFile(path));
    }

    /// Applies a fix that was worked out at `revision`, and goes to it. The editor can undo it.
    pub async fn apply_fix(&self, fix: Fix, revision: u32) -> Result<(), Failure> {
        let mut fixed = Vec::new();
        for path in fix.edits.iter().map(|edit| &edit.place.file).collect::<BTreeSet<_>>() {
            let text = if self.state().has_file(path) { self.text(path).await? } else { "".into() };
            fixed
                .push((path.clone(), apply(&text, fix.edits.iter().filter(|edit| edit.place.file == *path))));
        }
        if self.state().revision != revision {
            return Err(Failure::new(
                "The text has changed since that fix was offered, so it was not applied.",
            ));
        }
        for (path, text) in fixed {
            self.dispatch(Action::SetFile(path, text.into()));
        }
        if let Some(edit) = fix.edits.first() {
            self.dispatch(Action::GoTo(edit.place.clone()));
        }
        Ok(())
    }

    /// Does a step of a lesson for the learner.
    pub fn solve(&self, solution: &[Replacement]) -> Result<(), Failure> {
        for replacement in solution {
            let path = replacement.file.clone();
            let text = self.state().work.project.text(&path).cloned().unwrap_or_default();
            let too_different =
                || Failure::new("The text has changed too much for that. Reset starts again.");
            let solved = replacement.apply(&text).ok_or_else(too_different)?;
            let same = text.chars().zip(solved.chars()).take_while(|(old, new)| old == new);
            let from = same.map(|(it, _)| it.len_utf16() as u32).sum();
            self.dispatch(Action::SetFile(path.clone(), solved.into()));
            self.dispatch(Action::GoTo(Place { file: path, from, ..Place::default() }));
        }
        Ok(())
    }

    /// `Completions`, for the editor.
    pub async fn complete(&self, offset: u32) -> Option<JsValue> {
        let cursor = Cursor { file: self.state().work.open.clone()?, offset };
        self.client().ask_by_name(Complete::NAME, to_js(&Complete { cursor })).await.ok()
    }
}

/// Fixes as one. A fix that touches the text of an earlier one is left for the next round.
pub fn combine<'a>(fixes: impl Iterator<Item = &'a Fix>) -> Fix {
    let mut edits: Vec<Edit> = Vec::new();
    for fix in fixes {
        let touches = |a: &Place, b: &Place| a.file == b.file && a.from <= b.to && b.from <= a.to;
        if !fix.edits.iter().any(|new| edits.iter().any(|old| touches(&old.place, &new.place))) {
            edits.extend(fix.edits.iter().cloned());
        }
    }
    Fix { title: "every finding listed that has a fix".into(), edits }
}

fn apply<'a>(text: &str, edits: impl Iterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<_> = edits.collect();
    edits.sort_by_key(|edit| edit.place.from);
    let mut units: Vec<u16> = text.encode_utf16().collect();
    for Edit { place, text } in edits.into_iter().rev() {
        let to = units.len().min(place.to as usize);
        units.splice(to.min(place.from as usize)..to, text.encode_utf16());
    }
    String::from_utf16_lossy(&units)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_count_in_utf16_and_keep_their_order() {
        let edit =
            |from, to, text: &str| Edit { place: Place { from, to, ..Place::default() }, text: text.into() };
        assert_eq!(apply("🙂 a b", [edit(5, 6, "B"), edit(3, 3, "1"), edit(3, 3, "2")].iter()), "🙂 12a B");
        let shared = Fix { title: String::new(), edits: vec![edit(1, 2, "x")] };
        assert_eq!(combine([&shared, &shared].into_iter()).edits, shared.edits);
    }
}
