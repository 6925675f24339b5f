//! A directive's options, merged with `autodoc_default_options`.

use crate::{Config, Kind, Setting};

const MEMBER_OPTIONS: [&str; 8] = [
    "members",
    "undoc-members",
    "inherited-members",
    "show-inheritance",
    "private-members",
    "special-members",
    "exclude-members",
    "member-order",
];
const MODULE_OPTIONS: [&str; 3] = ["imported-members", "ignore-module-all", "no-value"];

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Names {
    #[default]
    Unset,
    All,
    Only(Vec<String>),
}

impl Names {
    pub fn admits(&self, name: &str) -> bool {
        *self == Self::All || self.listed().iter().any(|it| it == name)
    }

    pub fn listed(&self) -> &[String] {
        if let Self::Only(names) = self { names } else { &[] }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub members: Names,
    pub private: Names,
    pub special: Names,
    pub excluded: Names,
    /// Its names are the bases whose own members are left out.
    pub inherited: Names,
    pub undocumented: bool,
    pub imported: bool,
    pub ignores_all: bool,
    pub shows_inheritance: bool,
    pub no_index: bool,
    pub no_value: bool,
    pub order: Option<String>,
    pub class_doc_from: Option<String>,
    pub annotation: Option<String>,
}

fn is_accepted(kind: Kind, option: &str) -> bool {
    match kind {
        _ if option == "class-doc-from" => matches!(kind, Kind::Class | Kind::Exception),
        Kind::Module | Kind::Data | Kind::Attribute => true,
        Kind::Class | Kind::Exception => !MODULE_OPTIONS.contains(&option),
        _ => !MODULE_OPTIONS.contains(&option) && !MEMBER_OPTIONS.contains(&option),
    }
}

impl Options {
    /// Fails with an option that the directive does not take. One that is like none of autodoc's may be an extension's.
    pub fn read(kind: Kind, written: &[(&str, &str)], config: &Config) -> Result<Self, String> {
        if let Some((option, _)) = written.iter().find(|(option, _)| !is_accepted(kind, option)) {
            return Err(format!("`:{option}:`"));
        }
        for (option, _) in written
            .iter()
            .filter(|(option, _)| !option.starts_with("no-") && !MEMBER_OPTIONS.contains(option))
        {
            let near = opdoc_source::nearest(option, MEMBER_OPTIONS.into_iter().chain(MODULE_OPTIONS));
            if let Some(near) = near.filter(|near| near != option) {
                return Err(format!("`:{option}:` (did you mean `:{near}:`?)"));
            }
        }
        let own =
            |name: &str| written.iter().find(|(option, _)| *option == name).map(|(_, value)| value.trim());
        let default = |name: &str| {
            let found = config.table("autodoc_default_options").iter().find(|(option, _)| option == name);
            found
                .filter(|_| own(&["no-", name].concat()).is_none() && is_accepted(kind, name))
                .map(|(_, value)| value)
        };
        // Only a default that is a string yields to the directive.
        let text = |name: &str| match (default(name), own(name)) {
            (Some(Setting::Text(default)), Some(own)) if own.starts_with('+') => {
                Some(format!("{default},{}", &own[1..]))
            }
            (Some(Setting::Text(_)) | None, Some(own)) => Some(own.trim_start_matches('+').to_owned()),
            (Some(Setting::Text(default)), None) => Some(default.clone()),
            (Some(Setting::Flag(false)) | None, _) => None,
            (Some(_), _) => Some(String::new()),
        };
        let names = |name: &str| match text(name).as_deref() {
            None => Names::Unset,
            Some("") => Names::All,
            Some(list) => Names::Only(
                list.split(',').map(str::trim).filter(|it| !it.is_empty()).map(Into::into).collect(),
            ),
        };
        // Sphinx turns a flag on whatever its value, `False` included.
        let flag = |name: &str| own(name).is_some() || default(name).is_some();
        let mut options = Self {
            members: names("members"),
            private: names("private-members"),
            special: names("special-members"),
            excluded: Names::Only(names("exclude-members").listed().to_vec()),
            inherited: names("inherited-members"),
            undocumented: flag("undoc-members"),
            imported: flag("imported-members"),
            ignores_all: flag("ignore-module-all"),
            shows_inheritance: flag("show-inheritance"),
            no_index: flag("no-index") || flag("noindex"),
            no_value: flag("no-value"),
            order: text("member-order").filter(|it| !it.is_empty()),
            class_doc_from: text("class-doc-from"),
            annotation: own("annotation").map(Into::into),
        };
        if options.inherited == Names::All {
            options.inherited = Names::Only(vec!["object".into()]);
        }
        Ok(options)
    }

    /// The members to document if not all are: those that any option names.
    pub fn named_members(&self) -> impl Iterator<Item = &str> {
        [&self.members, &self.private, &self.special].into_iter().flat_map(Names::listed).map(String::as_str)
    }
}
