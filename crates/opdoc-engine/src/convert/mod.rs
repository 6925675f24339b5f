//! The ApiDef migration and the decorator conversion.

mod columns;
#[cfg(feature = "python")]
mod decorators;
mod migrate;

pub(crate) fn each_query(visitor: &mut impl crate::QueryVisitor) {
    visitor.visit::<opdoc_protocol::convert::Migrate>();
    #[cfg(feature = "python")]
    visitor.visit::<opdoc_protocol::convert::ConvertDecorators>();
}
