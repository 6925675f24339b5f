//! The variables that a template sees.

use opdoc_python::{Id, NameMap, Nature, Value};

use crate::autodoc::{Target, hooks};
use crate::domain::{join, split};
use crate::{Kind, Project};

#[derive(Default)]
pub struct Context {
    pub words: Vec<(&'static str, String)>,
    pub lists: NameMap<Vec<String>>,
}

impl Context {
    fn add(&mut self, list: &str, name: &str, is_public: bool) {
        self.lists.or_default(&format!("all_{list}")).push(name.into());
        self.lists.or_default(list).extend(is_public.then(|| name.into()));
    }
}

impl Project {
    /// `with_members` is false where the template is known not to look at them.
    pub(super) fn context(
        &mut self,
        target: &Target,
        kind: Kind,
        is_recursive: bool,
        with_members: bool,
    ) -> Context {
        let mut context = Context::default();
        let (name, path) = (target.full_name(), target.path.as_str());
        let objname = if kind == Kind::Module { name.as_str() } else { path };
        context.words.extend([
            ("module", target.module.to_string()),
            ("objname", objname.into()),
            ("name", if kind == Kind::Class { path } else { split(objname).1 }.into()),
            ("objtype", kind.name().into()),
            ("underline", "=".repeat(name.len())),
            ("fullname", name.clone()),
        ]);
        if matches!(kind, Kind::Method | Kind::Attribute | Kind::Property) {
            context.words.push(("class", split(path).0.into()));
        }
        match (kind, target.value.as_ref().and_then(Value::id)) {
            (Kind::Module, Some(module)) => self.describe_module(&mut context, target, module, is_recursive),
            (Kind::Class, Some(class)) if with_members => self.describe_class(&mut context, target, class),
            _ => {}
        }
        context
    }

    /// What `autodoc-skip-member` handlers say, if anything.
    fn is_skipped(&mut self, kind: Kind, name: &str, value: &Value) -> Option<bool> {
        self.config.skip_hooks.iter().find_map(|hook| {
            let answer = hooks::call(&mut self.program, hook, kind, name, value, Value::Bool(false));
            if let Value::Bool(skips) = answer { Some(skips) } else { None }
        })
    }

    fn member_kind(&mut self, owner: &Target, name: &str, value: Option<Value>) -> Option<Kind> {
        let id = owner.value.as_ref().and_then(Value::id);
        self.natural_kind(&Target {
            module: owner.module.clone(),
            path: join(&owner.path, name),
            owner: id,
            value,
        })
    }

    fn describe_class(&mut self, context: &mut Context, target: &Target, class: Id) {
        for list in ["methods", "all_methods", "attributes", "all_attributes", "members", "inherited_members"]
        {
            context.lists.insert(list.into(), Vec::new());
        }
        for member in self.program.members(class, true) {
            let name = member.name.as_str();
            for (list, applies) in [("members", true), ("inherited_members", member.holder != class)] {
                context
                    .lists
                    .or_default(list)
                    .extend((applies && member.value.is_some()).then(|| name.into()));
            }
            let kind = self.member_kind(target, name, member.value.clone()).unwrap_or(Kind::Attribute);
            let list = match kind {
                Kind::Method => "methods",
                Kind::Attribute | Kind::Property => "attributes",
                _ => continue,
            };
            match self.is_skipped(kind, name, member.value.as_ref().unwrap_or(&Value::Data)) {
                Some(true) => {}
                skips => {
                    context.add(list, name, skips.is_some() || name == "__init__" || !name.starts_with('_'))
                }
            }
        }
    }

    fn describe_module(&mut self, context: &mut Context, target: &Target, module: Id, is_recursive: bool) {
        let all = self
            .program
            .all(module)
            .filter(|_| self.config.flag("autosummary_ignore_module_all") == Some(false));
        let takes_imports = all.is_some() || self.config.flag("autosummary_imported_members") == Some(true);
        let is_listed = |name: &str| all.as_ref().is_none_or(|(all, _)| all.contains_key(name));
        let mut members: Vec<_> =
            self.program.members(module, false).into_iter().map(|it| (it.name, it.value)).collect();
        if let Some((all, _)) = &all {
            members = all
                .keys()
                .map(|name| (name.clone(), self.program.attribute(&module.into(), name).found()))
                .collect();
        }
        let mut taken = Vec::new();
        for (name, value) in members.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            let has_comment = self.program.note(module, &name, |note| note.comment.is_some()).is_some();
            let is_module = self.program.nature(&value) == Nature::Module;
            let kind = self.member_kind(target, &name, Some(value.clone())).unwrap_or(Kind::Data);
            let home = self.program.text_attribute(&value, "__module__");
            let is_local = !is_module && home.as_ref().is_none_or(|home| *home == target.module);
            let skips = self.is_skipped(kind, &name, &value);
            if skips == Some(true) {
                continue;
            }
            if is_local || has_comment || takes_imports {
                context.lists.or_default("members").push(name.to_string());
            }
            let list = match kind {
                _ if is_module && is_recursive && all.is_some() => "modules",
                Kind::Function | Kind::Class | Kind::Exception if !is_local && !takes_imports => continue,
                Kind::Function => "functions",
                Kind::Class => "classes",
                Kind::Exception => "exceptions",
                _ if has_comment => "attributes",
                _ => continue,
            };
            context.add(list, &name, skips.is_some() || !name.starts_with('_'));
            taken.push(name);
        }
        for child in self
            .program
            .submodules(module)
            .iter()
            .filter(|it| is_recursive && !taken.iter().any(|name| name == *it))
        {
            context.add(
                "modules",
                child,
                if all.is_some() { is_listed(child) } else { !child.starts_with('_') },
            );
        }
    }
}
