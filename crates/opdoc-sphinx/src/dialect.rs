//! The directives of Sphinx and of the extensions that most projects use, and parsing with them.

use opdoc_rst::{Document, Shape, Syntax};
use opdoc_source::{Language, SourceFile, Text};

pub fn syntax_of(file: &SourceFile) -> Syntax {
    if file.language() == Language::Markdown { Syntax::Myst } else { Syntax::Rst }
}

pub fn parse_file(file: &SourceFile) -> Document {
    parse(&Text::written(file.text(), file.span(0..file.text().len())), syntax_of(file))
}

pub fn parse(text: &Text, syntax: Syntax) -> Document {
    match syntax {
        Syntax::Rst => opdoc_rst::parse(text, shape),
        Syntax::Myst => opdoc_rst::parse_myst(text, shape),
    }
}

pub fn shape(name: &str) -> Option<Shape> {
    Some(match name.strip_prefix("py:").or(name.strip_prefix("std:")).unwrap_or(name) {
        "module" | "function" | "data" | "class" | "exception" | "method" | "classmethod"
        | "staticmethod" | "attribute" | "property" | "type" | "decorator" | "decoratormethod" => {
            Shape::TITLED_BODY
        }
        "automodule" | "autoclass" | "autoexception" | "autofunction" | "autodecorator" | "autodata"
        | "automethod" | "autoattribute" | "autoproperty" => Shape::TITLED_BODY,
        "describe" | "object" | "option" | "cmdoption" | "envvar" | "confval" => Shape::TITLED_BODY,
        "versionadded" | "versionchanged" | "versionremoved" | "deprecated" | "only" | "ifconfig"
        | "rst-class" | "cssclass" => Shape::TITLED_BODY,
        "seealso" | "todo" | "hlist" | "acks" => Shape::BODY,
        "toctree" | "autosummary" | "glossary" | "todolist" => Shape::RAW,
        "math"
        | "currentmodule"
        | "literalinclude"
        | "mdinclude"
        | "highlight"
        | "index"
        | "centered"
        | "tabularcolumns"
        | "sectionauthor"
        | "moduleauthor"
        | "codeauthor"
        | "default-domain"
        | "program"
        | "productionlist"
        | "doctest"
        | "testcode"
        | "testoutput"
        | "testsetup"
        | "testcleanup"
        | "graphviz"
        | "graph"
        | "digraph"
        | "inheritance-diagram" => Shape::TITLED_RAW,
        // sphinx-design, sphinx-tabs and sphinx-inline-tabs
        "tab-set" | "tab-set-code" | "tabs" | "grid-item" => Shape::BODY,
        "tab" | "tab-item" | "group-tab" | "grid" | "grid-item-card" | "card" | "dropdown" | "div" => {
            Shape::TITLED_BODY
        }
        // Code that an extension runs or draws
        "code-tab" | "code-cell" | "ipython" | "plot" | "jupyter-execute" | "mermaid" => Shape::TITLED_RAW,
        other => match other.split_once(':') {
            Some(("c" | "cpp" | "js" | "rst", _)) => Shape::TITLED_BODY,
            _ => return opdoc_rst::docutils(name),
        },
    })
}
