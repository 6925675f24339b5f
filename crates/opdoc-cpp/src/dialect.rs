/// What the evaluator must know of a framework.
#[derive(Debug)]
pub struct Dialect {
    /// Parts of the names of `markers`, by which the files that use them are found. One that starts with
    /// `_` also finds any macro that ends with it, so that an undefined wrapper is reported.
    pub hints: &'static [&'static str],
    /// The registration macros. They win over any definition in the supplied files.
    pub markers: &'static [Marker],
    /// The names of the builder's type.
    pub builder_types: &'static [&'static str],
    /// The builder's methods. They win over any definition in the supplied files.
    pub methods: &'static [Method],
    /// The builder's data members that the docs show. A method that the supplied files add to the
    /// builder is run, unless it touches one of these.
    pub documented_fields: &'static [&'static str],
    /// Functions and macros of the stock source that win over the supplied files. Its others yield to them.
    pub native: &'static [&'static str],
    /// The ends of the paths of sources that most registrations link to. They are read early, or every thread would wait for them.
    pub common_sources: &'static [&'static str],
}

/// A registration macro.
#[derive(Debug)]
pub struct Marker {
    pub name: &'static str,
    /// Its leading arguments. Any others are never parsed.
    pub arguments: &'static [Role],
}

/// How an argument of a registration macro or a builder method is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Value,
    /// As `#` would quote it.
    Spelling,
    /// The builder that a registration macro registers.
    Builder,
    /// A function that is called with the builder.
    Filler,
    /// Not evaluated: an inference function, say.
    Ignored,
}

#[derive(Debug)]
pub struct Method {
    pub name: &'static str,
    /// The role of its first argument.
    pub first: Role,
    /// The role of the others.
    pub rest: Role,
}

impl Method {
    /// A method whose arguments are evaluated and recorded.
    pub const fn recorded(name: &'static str) -> Self {
        Self { name, first: Role::Value, rest: Role::Value }
    }

    /// A method that has no bearing on the docs.
    pub const fn ignored(name: &'static str) -> Self {
        Self { name, first: Role::Ignored, rest: Role::Ignored }
    }

    /// A method that calls its argument with the builder.
    pub const fn filler(name: &'static str) -> Self {
        Self { name, first: Role::Filler, rest: Role::Ignored }
    }
}

impl Dialect {
    pub(crate) fn marker(&self, name: &str) -> Option<&'static Marker> {
        self.markers.iter().find(|marker| marker.name == name)
    }

    pub(crate) fn method(&self, name: &str) -> Option<&'static Method> {
        self.methods.iter().find(|method| method.name == name)
    }
}
