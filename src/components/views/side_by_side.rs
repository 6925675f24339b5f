use opdoc_protocol::convert::{FileChange, Line, Row};
use yew::prelude::*;

/// One file's changes, old beside new.
pub fn view(change: &FileChange) -> Html {
    let side = |line: &Option<Line>, is_changed: bool, (class, sign): (&'static str, &'static str)| {
        let class = line.as_ref().filter(|_| is_changed).map(|_| class);
        html! {
            <>
                <td class={classes!("number", class)}>{ line.as_ref().map(|line| line.number) }</td>
                <td class={classes!("sign", class)}>{ class.map(|_| sign) }</td>
                <td class={classes!("text", class)}>{ line.as_ref().map(|line| line.text.clone()) }</td>
            </>
        }
    };
    let row = |row: &Row| {
        html! {
            <tr>
                if !change.is_new { { side(&row.old, row.is_changed, ("removed", "−")) } }
                { side(&row.new, row.is_changed, ("added", "+")) }
            </tr>
        }
    };
    html! {
        <table class="side-by-side">
            <caption>{ &change.path }<small>{ if change.is_new { "new file" } else { "before and after" } }</small></caption>
            for hunk in &change.hunks { <tbody>{ for hunk.iter().map(row) }</tbody> }
        </table>
    }
}
