use std::collections::BTreeMap;

use opdoc_protocol::workspace::FileEntry;
use yew::prelude::*;

use crate::components::parts::{Icon, rove, use_current_in_view};
use crate::session::Session;
use crate::shared::Shared;
use crate::state::Action;

/// A project with no more files than this starts with every folder open.
const FEW_FILES: usize = 30;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    pub files: Shared<[FileEntry]>,
    pub open: Option<String>,
    pub edited: Vec<String>,
}

#[component]
pub fn FileTree(Props { session, files, open, edited }: &Props) -> Html {
    let toggled = use_state(BTreeMap::<String, bool>::new);
    let list = use_current_in_view(open.clone());
    let is_expanded = |folder: &str| {
        let holds_open = open.as_ref().is_some_and(|open| open.starts_with(folder));
        toggled.get(folder).copied().unwrap_or(holds_open || files.len() <= FEW_FILES)
    };
    let rows = rows(files.iter().map(|file| file.path.as_str()), is_expanded);
    let tab_stop = rows.iter().position(|path| Some(*path) == open.as_deref()).unwrap_or(0);
    let row = |(index, path): (usize, &&str)| {
        let (folders, name) =
            path.trim_end_matches('/').rsplit_once('/').unwrap_or(("", path.trim_end_matches('/')));
        let expanded = path.ends_with('/').then(|| is_expanded(path));
        let onclick = match expanded {
            None => session.act(Action::OpenFile(path.to_string())),
            Some(was_expanded) => {
                let (toggled, path) = (toggled.clone(), path.to_string());
                Callback::from(move |_| {
                    toggled
                        .set((*toggled).clone().into_iter().chain([(path.clone(), !was_expanded)]).collect())
                })
            }
        };
        html! {
            <li key={*path}>
                <button
                    tabindex={if index == tab_stop { "0" } else { "-1" }}
                    aria-expanded={expanded.map(|it| it.to_string())}
                    aria-current={(Some(*path) == open.as_deref()).then_some("true")}
                    title={path.to_string()}
                    {onclick}
                >
                    { for folders.split_terminator('/').map(|_| html! { <i class="indent" /> }) }
                    { for expanded.map(|_| Icon::Chevron.html()) }
                    <span>{ name }</span>
                    if edited.iter().any(|it| it == path) { <small>{ "edited" }</small> }
                </button>
            </li>
        }
    };
    html! { <ul ref={list} class="scroller choices" onkeydown={rove}>{ for rows.iter().enumerate().map(row) }</ul> }
}

/// The paths that can be seen, in order. A folder's ends with `/`.
fn rows<'a>(paths: impl Iterator<Item = &'a str>, is_expanded: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let mut rows = std::collections::BTreeSet::new();
    for path in paths {
        let folders = path.match_indices('/').map(|(at, _)| &path[..=at]);
        for row in folders.chain([path]) {
            rows.insert(row);
            if row != path && !is_expanded(row) {
                break;
            }
        }
    }
    rows.into_iter().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_closed_folder_hides_what_is_in_it() {
        let paths = ["a/b/c.py", "a/d.py", "a/b/e.py", "f.rst"];
        assert_eq!(
            super::rows(paths.into_iter(), |folder| folder == "a/"),
            ["a/", "a/b/", "a/d.py", "f.rst"]
        );
    }
}
