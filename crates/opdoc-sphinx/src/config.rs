//! The settings in `conf.py`, as far as reading decides them.

use opdoc_python::{Id, NameMap, Program, Value};
use opdoc_source::{SourceFile, Span, Unknown};

/// Settings that change what is documented, so that not knowing one is worth saying.
const DECISIVE: [&str; 4] =
    ["extensions", "autodoc_default_options", "autosummary_generate", "autodoc_inherit_docstrings"];
/// Extensions that write pages of their own while Sphinx runs.
const GENERATORS: [&str; 3] = ["autoapi.extension", "autodoc2", "sphinx_automodapi.automodapi"];

/// The ways in which a `conf.py` runs `sphinx-apidoc`.
const APIDOC: [&str; 4] = ["sphinx-apidoc", "sphinx.ext.apidoc", "sphinxcontrib.apidoc", "import apidoc"];

#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    None,
    Flag(bool),
    Text(String),
    List(Vec<Setting>),
    Table(Vec<(String, Setting)>),
    Unknown,
}

#[derive(Default)]
pub struct Config {
    /// Where `conf.py` starts. Without one, the usual extensions are assumed.
    pub span: Option<Span>,
    settings: NameMap<Setting>,
    /// Handlers of `autodoc-skip-member`.
    pub(crate) skip_hooks: Vec<Value>,
    pub(crate) unknown: Vec<Unknown>,
    /// It runs `sphinx-apidoc`.
    pub(crate) runs_apidoc: bool,
}

impl Config {
    pub(crate) fn read(program: &mut Program, conf: &SourceFile) -> Self {
        let module = program.run_file("conf", conf);
        let mut config = Self { span: Some(conf.span(0..0)), ..Self::default() };
        for member in program.members_where(module, false, &|name| !name.starts_with('_')) {
            let Some(value) = member.value else { continue };
            let setting = read_setting(program, &value, 2);
            if DECISIVE.contains(&member.name.as_str()) && !setting.is_known() {
                let reason =
                    format!("`{}` in conf.py is computed; only its literal part is used", member.name);
                config.unknown.push(Unknown::new(reason, member.span.unwrap_or_default()));
            }
            config.settings.insert(member.name, setting);
        }
        let code = conf.text().lines().filter(|line| !line.trim_start().starts_with('#'));
        config.runs_apidoc = code.into_iter().any(|line| APIDOC.iter().any(|mark| line.contains(mark)));
        config.follow_setup(program, module);
        for extension in config.list("extensions").into_iter().map(String::from).collect::<Vec<_>>() {
            let file_name = format!("{}.py", extension.replace('.', "/"));
            let local = program.files().under(opdoc_source::paths::parent(conf.path()));
            let local = local
                .into_iter()
                .find(|file| opdoc_source::paths::ends_with(file.path(), &file_name))
                .cloned();
            let is_known = extension.starts_with("sphinx.") || extension == "pallets_sphinx_themes";
            let module = match local {
                Some(file) => Some(program.run_file(&extension, &file)),
                None if is_known => None,
                None => program.import_module(&extension).found().and_then(|module| module.id()),
            };
            module.into_iter().for_each(|module| config.follow_setup(program, module));
        }
        config
    }

    fn follow_setup(&mut self, program: &mut Program, module: Id) {
        let Some(setup) = program.global(module, "setup") else { return };
        for (method, arguments) in program.calls_on_argument(&setup) {
            match (method.as_str(), arguments.first().and_then(Value::as_str)) {
                ("connect", Some("autodoc-skip-member")) => self.skip_hooks.extend(arguments.get(1).cloned()),
                ("setup_extension", Some(name)) => {
                    let extension = Setting::Text(name.into());
                    match self.settings.get_mut("extensions") {
                        Some(Setting::List(extensions)) => extensions.push(extension),
                        Some(_) => {}
                        None => {
                            drop(self.settings.insert("extensions".into(), Setting::List(vec![extension])))
                        }
                    }
                }
                _ => {}
            }
        }
    }

    pub(crate) fn has_settings_of(&self, other: &Self) -> bool {
        self.settings.iter().eq(other.settings.iter())
    }

    pub fn get(&self, name: &str) -> Option<&Setting> {
        self.settings.get(name)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.text()
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        if let Setting::Flag(flag) = self.get(name)? { Some(*flag) } else { None }
    }

    /// A setting's one string, its strings, or its keys.
    pub fn list(&self, name: &str) -> Vec<&str> {
        match self.get(name) {
            Some(Setting::Text(text)) => vec![text],
            Some(Setting::List(items)) => items.iter().filter_map(Setting::text).collect(),
            _ => self.table(name).iter().map(|(key, _)| key.as_str()).collect(),
        }
    }

    pub fn table(&self, name: &str) -> &[(String, Setting)] {
        if let Some(Setting::Table(entries)) = self.get(name) { entries } else { &[] }
    }

    pub fn has_extension(&self, name: &str) -> bool {
        matches!(self.get("extensions"), Some(Setting::List(all)) if all.iter().any(|it| it.text() == Some(name)))
    }

    /// Whether an extension is on, or may be since the list is absent or computed.
    pub fn may_have_extension(&self, name: &str) -> bool {
        self.has_extension(name)
            || self.span.is_none()
            || self.get("extensions").is_some_and(|it| !it.is_known())
    }

    /// The link and caption of an `extlinks` role.
    pub fn extlink(&self, role: &str) -> Option<(&str, Option<&str>)> {
        let (_, Setting::List(parts)) = self.table("extlinks").iter().find(|(name, _)| name == role)? else {
            return None;
        };
        Some((parts.first()?.text()?, parts.get(1).and_then(Setting::text)))
    }

    pub(crate) fn generator(&self) -> Option<&'static str> {
        GENERATORS.into_iter().find(|name| self.has_extension(name))
    }
}

impl Setting {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    fn is_known(&self) -> bool {
        match self {
            Self::List(items) => items.iter().all(Self::is_known),
            Self::Table(entries) => entries.iter().all(|(_, value)| value.is_known()),
            other => *other != Self::Unknown,
        }
    }
}

fn read_setting(program: &mut Program, value: &Value, depth: usize) -> Setting {
    match value {
        Value::None => Setting::None,
        Value::Bool(flag) => Setting::Flag(*flag),
        Value::Int(number) => Setting::Flag(*number != 0),
        Value::Str(text) => Setting::Text(text.to_string()),
        Value::Object(_) if depth > 0 && program.is_dict(value) => {
            let (entries, is_partial) = program.table(value);
            let known =
                entries.iter().map(|(key, value)| (key.to_string(), read_setting(program, value, depth - 1)));
            Setting::Table(known.chain(is_partial.then(|| (String::new(), Setting::Unknown))).collect())
        }
        Value::Object(_) if depth > 0 => {
            let (items, is_partial) = program.list(value);
            let known = items.iter().map(|item| read_setting(program, item, depth - 1));
            Setting::List(known.chain(is_partial.then_some(Setting::Unknown)).collect())
        }
        _ => Setting::Unknown,
    }
}
