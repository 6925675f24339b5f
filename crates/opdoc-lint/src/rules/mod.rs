mod accidental_html;
mod cut_summary;
mod dropped_duplicate;
mod glued_words;
mod ignored_argument_doc;
mod index_gap;
mod literal_markdown;
mod lossy_default;
mod misfiled_example;
mod missing_description;
mod string_default_is_required;
mod undeclared_type_constraint;
mod unknown_parameter;
mod unknown_rule;
mod unlisted_schema;
mod unreplaced_placeholder;
mod unused_type_constraint;

/// In order of name.
pub static RULES: &[&crate::Rule] = &[
    &accidental_html::RULE,
    &cut_summary::RULE,
    &dropped_duplicate::RULE,
    &glued_words::RULE,
    &ignored_argument_doc::RULE,
    &index_gap::RULE,
    &literal_markdown::RULE,
    &lossy_default::RULE,
    &misfiled_example::RULE,
    &missing_description::RULE,
    &string_default_is_required::RULE,
    &undeclared_type_constraint::RULE,
    &unknown_parameter::RULE,
    &unknown_rule::RULE,
    &unlisted_schema::RULE,
    &unreplaced_placeholder::RULE,
    &unused_type_constraint::RULE,
];
