use opdoc_decorators::{Conversion, autograph_decorators, convert};
use opdoc_source::{Files, apply_edits};

const LIBRARY: [(&str, &str); 7] = [
    (
        "core.py",
        "def traced(f): return f\nclass Registry:\n    def add(self, f): return f\n    @staticmethod\n    def tag(f): return f",
    ),
    (
        "facade.py",
        "from core import traced, Registry\nrenamed = traced\nregistry = Registry()\ntag = Registry.tag",
    ),
    ("pkg/__init__.py", ""),
    ("pkg/marks.py", "def slow(f): return f"),
    ("conv/__init__.py", "from conv.impl import compiled"),
    ("conv/impl.py", "def compiled(f): return f"),
    ("gone.py", ""),
];

fn run(path: &str, script: &str) -> (Files, Conversion) {
    let files: Files = LIBRARY.into_iter().chain([(path, script)]).collect();
    let own = [autograph_decorators(), vec!["conv.compiled".into(), "main.mine".into()]].concat();
    let conversion = convert(&files, files.find(path).unwrap(), &own, &[]);
    (files, conversion)
}

/// The imports, with a `?` after each that is assumed, and then the errors.
fn outcome_at(path: &str, script: &str) -> Vec<String> {
    let (_, conversion) = run(path, script);
    let imports = conversion
        .imports
        .iter()
        .map(|(it, is_assumed)| format!("{it}{}", if *is_assumed { "?" } else { "" }));
    imports.chain(conversion.diagnostics.iter().map(|it| it.message.clone())).collect()
}

fn outcome(preamble: &str, decorator: &str) -> Vec<String> {
    outcome_at("main.py", &format!("{preamble}\n@{decorator}\ndef f(): pass\n"))
}

fn text(script: &str) -> String {
    let (files, conversion) = run("main.py", script);
    assert_eq!(conversion.diagnostics, []);
    let edits = [conversion.insertion.as_slice(), &conversion.removals].concat();
    String::from_utf8(apply_edits(files.find("main.py").unwrap(), &edits).unwrap()).unwrap()
}

#[test]
fn own_decorators_are_dropped_under_any_alias() {
    for (preamble, decorator) in [
        ("", "classmethod"),
        ("bound = classmethod", "bound"),
        ("import tensorflow as tf", "tf.contrib.autograph.convert(recursive=True)"),
        ("from tensorflow.python.autograph.impl import api as a\nc = a.do_not_convert", "c()"),
        ("from tensorflow.contrib.autograph import *", "convert()"),
        ("from conv.impl import compiled as c", "c"),
        ("import conv", "conv.compiled"),
        ("def mine(f): return f", "mine"),
    ] {
        let (_, conversion) = run("main.py", &format!("{preamble}\n@{decorator}\ndef f(): pass\n"));
        assert!(conversion.decorators[0].is_dropped, "{decorator}");
        assert_eq!(outcome(preamble, decorator), [""; 0]);
    }
    assert_eq!(outcome("from other import convert", "convert()"), ["from other import convert?"]);
}

#[test]
fn imports_name_the_defining_module() {
    assert_eq!(outcome("from facade import traced", "traced"), ["from core import traced"]);
    assert_eq!(outcome("from facade import *", "traced(unimported)"), ["from core import traced"]);
    assert_eq!(outcome("import core", "core.traced"), ["import core as core"]);
    assert_eq!(outcome("from pkg import marks as m", "m.slow"), ["import pkg.marks as m"]);
    assert_eq!(outcome("import functools as ft", "ft.wraps(g)"), ["import functools as ft?"]);
    assert_eq!(outcome("import core\nall = [core]", "core.table[0].hook"), ["import core as core"]);
    assert_eq!(outcome("", "staticmethod"), [""; 0]);
}

#[test]
fn an_alias_is_imported_by_its_real_name() {
    assert_eq!(outcome("from core import traced as t", "t"), ["from core import traced as t"]);
    assert_eq!(outcome("from facade import renamed", "renamed"), ["from core import traced as renamed"]);
    assert_eq!(outcome("import core\nt = core.traced", "t"), ["from core import traced as t"]);
}

#[test]
fn an_instance_is_imported_from_where_it_is_assigned() {
    assert_eq!(outcome("from facade import registry", "registry.add"), ["from facade import registry"]);
}

#[test]
fn what_no_module_names_is_reached_as_the_script_reaches_it() {
    assert_eq!(outcome("from facade import tag", "tag"), ["from facade import tag"]);
    assert_eq!(
        outcome("from web import app\nget = app.get", "get('/')"),
        ["from web import app as get; get = get.get?"]
    );
}

#[test]
fn a_submodule_is_imported_with_its_package() {
    assert_eq!(outcome("import pkg.marks", "pkg.marks.slow"), ["import pkg as pkg", "import pkg.marks"]);
}

#[test]
fn relative_imports_become_absolute_where_the_package_is_known() {
    let script = "from .marks import slow\n@slow\ndef f(): pass";
    assert_eq!(outcome_at("pkg/use.py", script), ["from pkg.marks import slow"]);
    assert_eq!(outcome_at("main.py", script), ["from .marks import slow?"]);
}

#[test]
fn an_unbound_root_gets_the_originals_error() {
    let error = "could not resolve symbol \"a\" when looking up decorator \"a.b\"";
    assert_eq!(outcome("", "a.b(1)"), [error]);
    assert_eq!(outcome("from typing import TYPE_CHECKING\nif TYPE_CHECKING: import a", "a.b"), [error]);
    assert_eq!(outcome_at("main.py", "@a.b\ndef f(): pass\nimport a"), [error]);
    assert_eq!(outcome("from gone import a", "a.b"), [format!("{error}: `gone` has no `a`")]);
}

#[test]
fn a_decorator_declared_in_the_script_gets_the_originals_error() {
    for script in [
        "def d(f): return f\n@d\ndef f(): pass",
        "import core\nd = core.Registry()\n@d.add\ndef f(): pass",
        "def outer():\n  def d(f): return f\n  @d\n  def f(): pass",
    ] {
        let start =
            "decorator \"d\" was not allowed because it is declared in the module \"__main__\". To fix";
        assert!(outcome_at("main.py", script)[0].starts_with(start), "{script}");
    }
}

#[test]
fn a_name_means_what_it_does_where_it_is_used() {
    let script = "
from core import traced as d
@d
def d(): pass
def outer(parameter):
    from pkg.marks import slow as d
    class C:
        @d
        def method(self): pass
        @property
        def size(self): pass
        @size.setter
        def size(self, value): pass
";
    assert_eq!(
        outcome_at("main.py", script),
        ["from core import traced as d", "from pkg.marks import slow as d"]
    );
    assert_eq!(text(script), script);
}

#[test]
fn comments_layout_order_and_classes_survive_and_async_is_converted() {
    let script = "\
'''Doc.'''
import conv  # the converter
from facade import traced

@conv.compiled
class C:
    @traced  # first
    @classmethod  # why
    # between
    @conv.compiled(
        '# not a comment',  # inner
    )
    @ traced
    async def f( cls ): pass
";
    let expected = "\
'''Doc.'''
import conv  # the converter
from facade import traced
from core import traced

@conv.compiled
class C:
    @traced  # first
    # why
    # between
    # inner
    @ traced
    async def f( cls ): pass
";
    assert_eq!(text(script), expected);
    assert_eq!(text(expected), expected);
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(text(&saved(script)), saved(expected));
}

#[test]
fn half_typed_input_is_survived() {
    let script =
        "import conv\nclass C:\n    @conv.compiled(é,  # c\n  )\n    @a.b[0]\n    async def f(): pass";
    for end in (0..script.len()).filter(|end| script.is_char_boundary(*end)) {
        let (files, conversion) = run("main.py", &script[..end]);
        assert!(apply_edits(files.find("main.py").unwrap(), &conversion.removals).is_ok());
    }
}
