//! Templates, the project's and the default ones.

use std::sync::{Arc, Mutex, PoisonError};

use minijinja::value::{Enumerator, Object, ObjectRepr};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, State, Value};
use opdoc_source::{Files, paths};

use crate::autodoc::Target;
use crate::{Kind, Project, Setting};

/// Steps in rendering one page.
const FUEL: u64 = 500_000;

/// They register what Sphinx's own do, and have the same blocks for others to override.
const DEFAULTS: [(&str, &str); 3] = [
    ("autosummary/base.rst", include_str!("templates/base.rst")),
    ("autosummary/class.rst", include_str!("templates/class.rst")),
    ("autosummary/module.rst", include_str!("templates/module.rst")),
];

pub struct Templates {
    environment: Environment<'static>,
    folders: Vec<String>,
}

impl Templates {
    pub fn new(project: &Project) -> Self {
        let folders = project.template_folders();
        let mut environment = Environment::new();
        let (files, searched) = (project.files().clone(), folders.clone());
        environment.set_loader(move |name| {
            let default =
                DEFAULTS.iter().find(|(it, _)| *it == name.trim_start_matches('!')).map(|(_, text)| *text);
            Ok(own_template(&files, &searched, name).or(default).map(String::from))
        });
        environment.set_fuel(Some(FUEL));
        environment.set_recursion_limit(60);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.add_function("_", |words: String| words);
        environment.add_filter("escape", |words: String| words);
        environment.add_filter("e", |words: String| words);
        environment.add_filter("underline", |title: String, mark: Option<String>| {
            format!("{title}\n{}", mark.as_deref().unwrap_or("=").repeat(title.len()))
        });
        for (name, setting) in project.config.table("autosummary_context") {
            environment.add_global(name.clone(), value_of(setting));
        }
        Self { environment, folders }
    }

    /// The text of the page for `target`, or why it could not be rendered.
    pub fn page(
        &self,
        project: &mut Project,
        target: &Target,
        template: Option<&str>,
        is_recursive: bool,
    ) -> Result<String, String> {
        let kind = project.natural_kind(target).unwrap_or_else(|| guess_kind(target));
        let wanted = template.unwrap_or(kind.name());
        let mut names = [wanted.to_owned(), format!("autosummary/{wanted}.rst")].into_iter();
        let is_own = |name: &str| own_template(project.files(), &self.folders, name).is_some();
        let name = names.find(|name| is_own(name) || DEFAULTS.iter().any(|(it, _)| it == name));
        let name = name.unwrap_or_else(|| DEFAULTS[0].0.into());
        let with_members = is_own(&name);
        let context = project.context(target, kind, is_recursive, with_members);
        let words = context.words.into_iter().map(|(key, word)| (key.to_owned(), Value::from(word)));
        let lists = context.lists.iter().map(|(key, names)| {
            (
                key.to_string(),
                Value::from_object(List(Mutex::new(
                    names.iter().map(|name| Value::from(name.as_str())).collect(),
                ))),
            )
        });
        let template = self.environment.get_template(&name);
        template
            .and_then(|it| it.render(Value::from_pairs(words.chain(lists))))
            .map_err(|error| format!("its template cannot be followed: {error}"))
    }
}

/// What a value that cannot be read is registered as. Its name is the same in any case.
fn guess_kind(target: &Target) -> Kind {
    if target.path.contains('.') { Kind::Attribute } else { Kind::Data }
}

fn own_template<'a>(files: &'a Files, folders: &[String], name: &str) -> Option<&'a str> {
    let is_plain = !name.starts_with('!') && !name.split('/').any(|step| step == "..");
    folders
        .iter()
        .filter(|_| is_plain)
        .find_map(|folder| files.find(&paths::join(folder, name)))
        .map(|file| file.text())
}

fn value_of(setting: &Setting) -> Value {
    match setting {
        Setting::Flag(flag) => Value::from(*flag),
        Setting::Text(text) => Value::from(text.as_str()),
        Setting::List(items) => items.iter().map(value_of).collect(),
        Setting::Table(entries) => {
            Value::from_pairs(entries.iter().map(|(key, value)| (key.clone(), value_of(value))))
        }
        Setting::None | Setting::Unknown => Value::UNDEFINED,
    }
}

/// A list that templates can change, as they do with `methods.remove("__init__")`.
#[derive(Debug)]
struct List(Mutex<Vec<Value>>);

impl List {
    fn items(&self) -> std::sync::MutexGuard<'_, Vec<Value>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Object for List {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.items().get(key.as_usize()?).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.items().clone())
    }

    fn call_method(
        self: &Arc<Self>,
        _: &mut State<'_, '_>,
        method: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        match (method, arguments) {
            ("remove", [name]) if name.as_str().is_some() => self.items().retain(|it| it != name),
            ("append", [name]) if name.as_str().is_some() => self.items().push(name.clone()),
            _ => return Err(Error::from(ErrorKind::UnknownMethod)),
        }
        Ok(Value::from(()))
    }
}
