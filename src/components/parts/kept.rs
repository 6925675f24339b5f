use std::rc::Rc;

use yew::prelude::*;

#[derive(Properties)]
pub struct Props {
    pub html: Rc<Html>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.html, &other.html)
    }
}

/// Memoised markup. Placed directly, it would be copied and compared node by node on every keystroke.
#[component]
pub fn Kept(Props { html }: &Props) -> Html {
    (**html).clone()
}
