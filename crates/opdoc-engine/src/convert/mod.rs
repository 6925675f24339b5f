//! The ApiDef migration and the decorator conversion.

mod columns;
#[cfg(feature = "python")]
mod decorators;
mod migrate;

use opdoc_source::{Content, Files};

pub(crate) fn each_query(visitor: &mut impl crate::QueryVisitor) {
    visitor.visit::<opdoc_protocol::convert::Migrate>();
    #[cfg(feature = "python")]
    visitor.visit::<opdoc_protocol::convert::ConvertDecorators>();
}

/// Bytes that an edit gave, as the text that a reader would see.
fn decoded(bytes: Vec<u8>) -> String {
    let mut files = Files::default();
    let id = files.set("", Content::Bytes(bytes));
    files[id].text().into()
}
