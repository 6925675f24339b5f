use yew::prelude::*;

/// A line drawing on a grid of 16. It is always decoration: words say the same.
#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Book,
    Check,
    Chevron,
    Close,
    Code,
    Copy,
    Diff,
    Download,
    Error,
    External,
    Folder,
    Link,
    Logo,
    Menu,
    Note,
    Pencil,
    Plus,
    Reset,
    Search,
    Theme,
    Trash,
    Warning,
}

impl Icon {
    pub fn html(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.path()} /></svg> }
    }

    fn path(self) -> &'static str {
        match self {
            Self::Book => {
                "M8 4C6.5 2.8 4 2.7 2 3v9.5c2-.3 4.5-.2 6 1 1.5-1.2 4-1.3 6-1V3c-2-.3-4.5-.2-6 1v9.5"
            }
            Self::Check => "M3 8.5l3.5 3.5L13 4.5",
            Self::Chevron => "M6 4l4 4-4 4",
            Self::Close => "M4 4l8 8M12 4l-8 8",
            Self::Code => "M5 4.5L1.5 8 5 11.5M11 4.5L14.5 8 11 11.5M9 3L7 13",
            Self::Copy => "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
            Self::Diff => "M8 2.5v7M4.5 6h7M4.5 13h7",
            Self::Download => "M8 2v8M4.5 7L8 10.5 11.5 7M2.5 13.5h11",
            Self::Error => "M8 2a6 6 0 100 12A6 6 0 008 2zM6 6l4 4M10 6l-4 4",
            Self::External => "M9.5 2.5h4v4M13.5 2.5l-6 6M12 9.5v4H2.5V4h4",
            Self::Folder => "M2 3.5h4L7.5 5H14v8H2z",
            Self::Link => {
                "M6 10l4-4M7 4.5l1.2-1.2a3.2 3.2 0 014.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.2 3.2 0 01-4.5-4.5L4.5 7"
            }
            Self::Logo => "M3 5l3 3-3 3M8.5 5H13M8.5 8H13M8.5 11h2.5",
            Self::Menu => "M2.5 4h11M2.5 8h11M2.5 12h11",
            Self::Note => "M8 2a6 6 0 100 12A6 6 0 008 2zM8 7.5V11M8 5v.1",
            Self::Pencil => "M2.5 13.5l.7-3.2L11 2.5 13.5 5l-7.8 7.8z",
            Self::Plus => "M8 3v10M3 8h10",
            Self::Reset => "M3 6.5A5.3 5.3 0 113.3 10.5M2.5 2.5v4h4",
            Self::Search => "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5L14 14",
            Self::Theme => "M8 2a6 6 0 100 12A6 6 0 008 2v12M8 5h5M8 8h6M8 11h5",
            Self::Trash => "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
            Self::Warning => "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
        }
    }
}
