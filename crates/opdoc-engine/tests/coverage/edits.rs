//! Any sequence of edits gives the answers that a fresh load does.

use opdoc_protocol::pages::PreviewPage;
use opdoc_protocol::workspace::Problems;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::shop::PROJECT;
use crate::*;

const LINES: [&str; 22] = [
    ".. automodule:: shop._patch",
    ".. autofunction:: shop._broken.fine",
    ".. autoclass:: shop.Cart\n   :members:",
    ".. automodule:: shop.cart\n   :members:\n   :undoc-members:",
    ".. currentmodule:: till",
    ".. autofunction:: till.ring",
    "\nMore\n----\n",
    "def added():\n    '''Added.'''",
    "__all__ = ['count']",
    "from .tax import rate",
    "from . import _patch",
    "    return None",
    "        #: The owner.\n        self.owner = None",
    "    '''Words.'''",
    "    :meta private:",
    "    Attributes:\n        size: Its size.",
    "autodoc_default_options = {'undoc-members': True}",
    "exclude_patterns = ['stock.rst']",
    "extensions = ['myst_parser']",
    "include = ['shop.*']",
    "ignore = ['shop.tax']",
    "",
];
const KEYS: [&str; 8] =
    ["s", "xy", " ", "\n", "'", "_", ":meta private:", "\n.. autofunction:: shop.cart.spare\n"];
const NEW_PATHS: [&str; 5] =
    ["shop/more.py", "shop/sub/__init__.py", "docs/more.rst", "conf.py", "shop/cart.py"];

#[derive(Clone, Debug)]
enum Edit {
    AddLine(Index, &'static str),
    RemoveLine(Index),
    Type(Index, &'static str),
    /// Just after the first word of a docstring or a `return`, where edits are told apart most finely.
    TypeInside(Index, &'static str),
    Delete(Index),
    Restore,
    Remove,
    Rename(&'static str),
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        6 => (any::<Index>(), select(&LINES[..])).prop_map(|(at, line)| Edit::AddLine(at, line)),
        2 => any::<Index>().prop_map(Edit::RemoveLine),
        3 => (any::<Index>(), select(&KEYS[..])).prop_map(|(at, key)| Edit::Type(at, key)),
        6 => (any::<Index>(), select(&KEYS[..])).prop_map(|(at, key)| Edit::TypeInside(at, key)),
        2 => any::<Index>().prop_map(Edit::Delete),
        3 => Just(Edit::Restore),
        1 => Just(Edit::Remove),
        1 => select(&NEW_PATHS[..]).prop_map(Edit::Rename),
    ]
}

fn apply(files: &mut Files, (path, original): (&str, &str), edit: &Edit) {
    let mut text = files.find(path).map_or(original, |file| file.text()).to_owned();
    let starts: Vec<usize> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let after = |word: &'static str| text.match_indices(word).map(move |(at, _)| at + word.len());
    let inside: Vec<usize> = after("'''").step_by(2).chain(after("return ")).chain([0]).collect();
    match edit {
        Edit::AddLine(at, line) => text.insert_str(*at.get(&starts), &format!("{line}\n")),
        Edit::RemoveLine(at) => {
            let line = at.index(starts.len());
            text.drain(starts[line]..starts.get(line + 1).copied().unwrap_or(text.len()));
        }
        Edit::Type(at, key) => text.insert_str(at.index(text.len() + 1), key),
        Edit::TypeInside(at, key) => text.insert_str(*at.get(&inside), key),
        Edit::Delete(at) if !text.is_empty() => drop(text.remove(at.index(text.len()))),
        Edit::Delete(_) | Edit::Restore => text = original.into(),
        Edit::Remove | Edit::Rename(_) => drop(files.remove(path)),
    }
    match edit {
        Edit::Remove => {}
        Edit::Rename(new) => _ = files.set(new, text.as_str()),
        _ => _ = files.set(path, text.as_str()),
    }
}

/// The same files under the same ids, with nothing derived from them.
fn reloaded(files: &Files) -> Workspace {
    let mut copy = files.clone();
    files.iter().for_each(|file| _ = copy.set(file.path(), file.text()));
    Workspace::new(copy)
}

fn assert_as_fresh(workspace: &mut Workspace, open: &str) {
    let fresh = |workspace: &Workspace| reloaded(workspace.files());
    for path in ["docs/index.rst", "docs/stock.rst", "docs/tax.md"] {
        let preview = PreviewPage { path: path.into(), markdown_only: false };
        assert_eq!(workspace.ask(preview.clone()), fresh(workspace).ask(preview));
    }
    assert_eq!(workspace.ask(Coverage::default()), fresh(workspace).ask(Coverage::default()));
    let problems = Problems { open: Some(open.into()), limit: None };
    assert_eq!(workspace.ask(problems.clone()), fresh(workspace).ask(problems));
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_edits_give_the_answers_of_a_fresh_load(
        runs in prop::collection::vec((select(&PROJECT[..]), prop::collection::vec(edit(), 1..4)), 1..7),
    ) {
        let mut workspace = workspace(&PROJECT);
        assert_as_fresh(&mut workspace, "docs/index.rst");
        for (file, edits) in runs {
            for edit in edits {
                apply(workspace.files_mut(), file, &edit);
                assert_as_fresh(&mut workspace, file.0);
            }
        }
    }
}

#[test]
fn edits_that_look_harmless_and_are_not() {
    let mut workspace = workspace(&PROJECT);
    assert_as_fresh(&mut workspace, "docs/index.rst");
    for (path, old, new) in [
        ("shop/cart.py", "Drops.", "Drops it."),
        ("shop/cart.py", "Adds.", ""),
        ("shop/cart.py", "self.size = 0", "self.size = 0  #: Its size."),
        ("shop/stock.py", "pass", "'Counts.'"),
        ("shop/_tools.py", "return function", "return lambda: 0"),
        ("shop/tax.py", "return 4", "return (4 +\n 4)"),
        ("docs/index.rst", ".. autofunction:: price", ".. autoclass:: shop._patch.Cart"),
        ("docs/index.rst", "shop._patch.Cart", "shop._broken.fine"),
        ("docs/index.rst", "shop._broken.fine", "shop.price"),
        ("docs/_templates/autosummary/class.rst", ":members:", ""),
    ] {
        let before = workspace.ask(Coverage::default());
        let text = workspace.file(path).unwrap().text().replacen(old, new, 1);
        workspace.files_mut().set(path, text.as_str());
        assert_as_fresh(&mut workspace, path);
        assert_ne!(workspace.ask(Coverage::default()), before, "{new}");
    }
}
