//! The generated table of builtin and standard-library classes. See `stdlib/generate.py`.

use std::sync::LazyLock;

use crate::Program;
use crate::code::Name;
use crate::reflect::Nature;
use crate::value::{Class, Id, Kind, Value};

const TABLE: &str = include_str!("../stdlib/table.txt");

struct Table {
    modules: Vec<&'static str>,
    classes: Vec<(&'static str, &'static str)>,
}

static SORTED: LazyLock<Table> = LazyLock::new(|| {
    let mut lines = TABLE.lines();
    let modules = lines.next().unwrap_or_default().split(' ').collect();
    Table { modules, classes: lines.filter_map(|line| line.split_once(' ')).collect() }
});

pub fn is_module(name: &str) -> bool {
    SORTED.modules.binary_search(&name).is_ok()
}

/// The standard module that a backport stands for.
pub fn canonical(module: &str) -> &str {
    if module == "typing_extensions" { "typing" } else { module }
}

impl Program {
    pub(crate) fn stock_class(&mut self, path: &str) -> Option<Id> {
        if let known @ Some(_) = self.known_stock_class(path) {
            return known;
        }
        let index = SORTED.classes.binary_search_by_key(&path, |(name, _)| name).ok()?;
        let (path, line) = SORTED.classes[index];
        if let Some(real) = line.strip_prefix("= ") {
            return self.stock_class(real);
        }

        let (bases, members) = line.split_once(':')?;
        let bases: Vec<Id> = bases.split_whitespace().filter_map(|base| self.stock_class(base)).collect();
        let class =
            Class { stock: Some(path.into()), stock_has_doc: members.starts_with('!'), ..Class::default() };
        let id = self.create(Kind::Class(Box::new(class)));
        self.stock.insert(Name::new_static(path), Some(id));
        self.linearize(id, &bases);
        let (module, name) = path.rsplit_once('.')?;
        self.define(id, Name::new_static("__module__"), Value::string(module));
        self.define(id, Name::new_static("__name__"), Value::string(name));
        self.define(id, Name::new_static("__qualname__"), Value::string(name));
        for member in members.trim_start_matches('!').split_whitespace() {
            let (kind, name) = member.trim_end_matches('!').split_at(1);
            let nature = match kind {
                "m" => Nature::Function,
                "p" => Nature::Property,
                "a" => Nature::Descriptor,
                "c" => Nature::Class,
                _ => Nature::Data,
            };
            let value = self.stock_member(nature, member.ends_with('!'), Name::concat(&[path, ".", name]));
            self.define(id, Name::new_static(name), value);
        }
        Some(id)
    }

    /// A standard class, if any code has named it so far.
    pub(crate) fn known_stock_class(&self, path: &str) -> Option<Id> {
        *self.stock.get(path)?
    }

    pub(crate) fn stock_member(&mut self, nature: Nature, has_doc: bool, path: Name) -> Value {
        self.create(Kind::Stock { nature, has_doc, path }).into()
    }

    /// Whether `class` derives from the standard class at `path`.
    pub fn derives_from(&self, class: Id, path: &str) -> bool {
        self.known_stock_class(path).is_some_and(|base| self.mro(class).contains(&base))
    }
}
