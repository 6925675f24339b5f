use opdoc_python::*;
use opdoc_source::Files;

fn program(files: &[(&str, &str)]) -> Program {
    let packages = vec![Package { name: "pkg".into(), path: "pkg".into() }];
    Program::new(Files::from_iter(files.iter().copied()), Roots { packages, search: vec!["site".into()] })
}

fn lookup(program: &mut Program, path: &str) -> Lookup {
    let mut found = program.import_module("pkg");
    for name in path.split('.').filter(|name| !name.is_empty()) {
        let Lookup::Found(owner) = found else { break };
        found = program.attribute(&owner, name);
    }
    found
}

fn exports(files: &[(&str, &str)]) -> String {
    let mut program = program(files);
    let module = lookup(&mut program, "").found().unwrap().id().unwrap();
    let mut names: Vec<String> = program.exports(module).iter().map(|it| it.name.to_string()).collect();
    names.sort();
    names.join(" ")
}

fn doc(source: &str, path: &str) -> String {
    let mut program = program(&[("pkg/__init__.py", source)]);
    let (owner, name) = path.rsplit_once('.').unwrap_or(("", path));
    let owner = lookup(&mut program, owner).found().unwrap().id();
    let value = lookup(&mut program, path).found().unwrap();
    match program.inherited_doc(&value, owner, name) {
        Doc::Text(text) => text.to_string(),
        Doc::None => "none".into(),
        Doc::Elsewhere => "elsewhere".into(),
        Doc::Unknown(_) => "unknown".into(),
    }
}

#[test]
fn all_is_computed() {
    let init = "from . import a\nfrom .a import *\nx = y = z = 1\n__all__ = a.__all__ + [n for n in 'x y'.split() if n != 'y']\n\
                __all__ += ['z']\n__all__.remove('g')";
    assert_eq!(
        exports(&[("pkg/__init__.py", init), ("pkg/a.py", "__all__ = ['f', 'g']\nf = g = h = 1")]),
        "f x z"
    );
}

#[test]
fn without_all_a_package_offers_its_own_imports() {
    let init = "import os\nfrom os import path\nfrom ._a import A, Mapping\nfrom typing import TYPE_CHECKING\n\
                if TYPE_CHECKING:\n    from ._a import B\ndef f(): pass\nlogger = 1\n#: Most.\nLIMIT = 2";
    let private = "from collections.abc import Mapping\nclass A: pass\nclass B: pass";
    assert_eq!(exports(&[("pkg/__init__.py", init), ("pkg/_a.py", private)]), "A LIMIT f");
}

#[test]
fn lazy_tables_are_public_unless_they_warn() {
    let init = "import importlib, warnings\n_LAZY = {'A': '._a', 'Old': '._a'}\ndef __getattr__(name):\n    \
                if name == 'Old':\n        warnings.warn('old')\n    if name in _LAZY:\n        \
                return getattr(importlib.import_module(_LAZY[name], __name__), name)\n    raise AttributeError(name)";
    let files = [("pkg/__init__.py", init), ("pkg/_a.py", "class A: pass\nclass Old: pass")];
    assert_eq!(exports(&files), "A");
    assert!(lookup(&mut program(&files), "Old").found().is_some());
    assert_eq!(lookup(&mut program(&files), "B"), Lookup::Absent);
}

#[test]
fn decorators_keep_a_docstring_only_if_they_copy_it() {
    let source = "import functools, other\ndef keeps(f):\n    @functools.wraps(f)\n    def w(): pass\n    return w\n\
                  def loses(f):\n    def w(): pass\n    return w\n\
                  @keeps\ndef a(): 'A'\n@loses\ndef b(): 'B'\n@other.unseen(1)\ndef c(): 'C'";
    assert_eq!(["a", "b", "c"].map(|name| doc(source, name)), ["A", "none", "C"]);
}

#[test]
fn docstrings_are_inherited_in_resolution_order() {
    let source = "import other\nclass A:\n    def m(self): 'A'\nclass B(A): pass\nclass C(A):\n    def m(self): 'C'\n\
                  class D(B, C):\n    def m(self): pass\nclass E(dict):\n    def get(self): pass\n    def own(self): pass\n\
                  class F(other.Base):\n    def m(self): pass";
    assert_eq!(
        ["D.m", "E.get", "E.own", "F.m"].map(|it| doc(source, it)),
        ["C", "elsewhere", "none", "unknown"]
    );
}

#[test]
fn calls_reveal_compiled_functions() {
    let init = "from ._C import *\nfrom . import _docs";
    let docs = "import pkg\nfrom ._C import _add_docstr\ndef add(name, text):\n    _add_docstr(getattr(pkg, name), text)\n\
                add('abs', 'abs({0})'.format('x'))";
    let files = [("pkg/__init__.py", init), ("pkg/_docs.py", docs), ("pkg/_C.so", "")];
    assert_eq!(exports(&files), "abs");
    let mut program = program(&files);
    let abs = lookup(&mut program, "abs").found().unwrap();
    assert!(matches!(program.doc(&abs), Doc::Text(text) if text.as_str() == "abs(x)"));
    assert!(matches!(lookup(&mut program, "other"), Lookup::Unknown(_)));
}

#[test]
fn a_readable_fallback_stands_in_for_a_compiled_import() {
    let init = "try:\n    from ._fast import f\nexcept ImportError:\n    def f(): 'Slow'";
    assert_eq!(doc(init, "f"), "Slow");
}

#[test]
fn a_star_import_of_a_partly_known_all_hides_nothing_silently() {
    let table = "import dataclasses, other\n@dataclasses.dataclass\nclass Row:\n    name: str = 'default'\n\
                 rows = [Row('f'), Row(other.name())]\nglobals().update({row.name: 1 for row in rows})\n\
                 __all__ = [row.name for row in rows]";
    let mut program = program(&[("pkg/__init__.py", "from .a import *"), ("pkg/a.py", table)]);
    assert_eq!(lookup(&mut program, "f"), Lookup::Found(Value::Int(1)));
    assert!(matches!(lookup(&mut program, "g"), Lookup::Unknown(_)));
}

#[test]
fn signatures() {
    let source = "import typing as t, dataclasses\nclass A:\n    def __init__(self, a, /, b: 't.List[int]' = \"x\", *, c=None) -> None: pass\n\
                  @dataclasses.dataclass\nclass B:\n    x: int\n    y: str = 'y'\n\
                  @t.overload\ndef f(a: int = ...) -> int: ...\n@t.overload\ndef f(a: str) -> str: ...\ndef f(a=1): pass";
    let mut program = program(&[("pkg/__init__.py", source)]);
    let printed = ["A", "B", "f"].map(|name| {
        let value = lookup(&mut program, name).found().unwrap();
        program.signatures(&value, false, true).iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
    });
    assert_eq!(
        printed,
        [
            "(a, /, b: List[int] = 'x', *, c=None)",
            "(x: int, y: str = 'y')",
            "(a: int = 1) -> int; (a: str) -> str"
        ]
    );
}

#[test]
fn traces_lead_to_definitions() {
    let main = "import os.path as p\nimport lib\nfrom lib import b as c, instance\nfrom gone import x as y";
    let lib = "from core import a\nb = a\nclass K: pass\ninstance = K()";
    let mut program = program(&[("main.py", main), ("site/lib.py", lib), ("site/core.py", "def a(): pass")]);
    let file = program.files().find("main.py").unwrap().clone();
    let main = program.run_file("__main__", &file);
    let traces =
        [&["p"][..], &["lib"], &["c"], &["lib", "b"], &["instance"], &["y"], &["property"], &["unbound"]]
            .map(|path| match program.trace(main, path) {
                Some(Trace::Module(name)) => name,
                Some(Trace::Defined { module, name, .. }) => format!("{module}:{name}"),
                Some(Trace::Outside { module, name }) => format!("{module}?{name}"),
                other => format!("{other:?}"),
            });
    assert_eq!(
        traces,
        ["os.path", "lib", "core:a", "core:a", "lib:instance", "gone?x", "builtins?property", "None"]
    );
}

#[test]
fn endless_code_ends() {
    for source in [
        "def f(): return f() + f()\nx = f()",
        "while True: pass\nx = 1",
        "from pkg import x as y\nfrom pkg import y as x",
        "x = [1]\nfor a in [0] * 9:\n    pass\ndef g(x): return g(x + x)\ng(x)\ng('ab')",
        "class A:\n    def __init__(self): A(); A()\n    def __call__(self): self()\nx = A()()",
        "def __getattr__(n):\n    import pkg\n    return getattr(pkg, n + 'x')\nx = 1",
    ] {
        let mut program = program(&[("pkg/__init__.py", source)]);
        assert_ne!(lookup(&mut program, "x"), Lookup::Absent, "{source}");
        lookup(&mut program, "other");
    }
}
