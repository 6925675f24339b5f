//! Values as settings, and functions as hooks.

use crate::Program;
use crate::code::Name;
use crate::value::*;

impl Program {
    /// A global of a module that has been read.
    pub fn global(&mut self, module: Id, name: &str) -> Option<Value> {
        self.budget.renew();
        self.resolve(module, name)
    }

    pub fn is_dict(&self, value: &Value) -> bool {
        matches!(self.kind(value), Some(Kind::Dict { .. }))
    }

    /// The known items of a sequence, or the keys of a dictionary, and whether there may be more.
    pub fn list(&mut self, value: &Value) -> (Vec<Value>, bool) {
        self.budget.renew();
        self.items(value).unwrap_or((Vec::new(), true))
    }

    /// The known entries of a dictionary, and whether there may be more.
    pub fn table(&mut self, value: &Value) -> (Vec<(Name, Value)>, bool) {
        self.budget.renew();
        self.entries(value).unwrap_or((Vec::new(), true))
    }

    /// What a function gives for these arguments.
    pub fn apply(&mut self, function: &Value, arguments: impl IntoIterator<Item = Value>) -> Value {
        self.budget.renew();
        self.call(function, Arguments::of(arguments)).unwrap_or(Value::Unknown)
    }

    /// The methods that a function calls on its one argument, each with its positional arguments.
    pub fn calls_on_argument(&mut self, function: &Value) -> Vec<MethodCall> {
        let opaque = Opaque { path: "app".into(), parent: None, source: Source::Foreign, is_result: false };
        let stand_in = self.create(Kind::Opaque(opaque));
        self.watched = Some((stand_in, Vec::new()));
        self.apply(function, [stand_in.into()]);
        self.watched.take().map(|(_, calls)| calls).unwrap_or_default()
    }
}
