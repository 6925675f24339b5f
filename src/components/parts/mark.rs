use yew::prelude::*;

/// The sign and the colour of a row in a diff. The row's words, or its heading, say the same.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Added,
    Removed,
    Changed,
    Closed,
    Same,
    Unknown,
}

impl Mark {
    pub fn row(self, what: Html, buttons: Html) -> Html {
        let (class, sign) = match self {
            Self::Added => ("added", "+"),
            Self::Removed => ("removed", "−"),
            Self::Changed => ("changed", "~"),
            Self::Closed => ("added", "✓"),
            Self::Same => ("", "="),
            Self::Unknown => ("", "?"),
        };
        html! {
            <li {class}><span class="sign" aria-hidden="true">{ sign }</span><span class="what">{ what }</span>{ buttons }</li>
        }
    }
}
