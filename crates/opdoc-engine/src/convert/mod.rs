//! The ApiDef migration and the decorator conversion.

pub(crate) fn each_query(_visitor: &mut impl crate::QueryVisitor) {}
