"""Prints, as JSON, the outline that docutils parses from each page named on standard input.

Directives and roles are recorded, not run. What each directive takes comes from its real class in Sphinx or
docutils, and docutils itself splits it into arguments, options and content.
"""

import io
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, languages, states
from sphinx.application import Sphinx
from sphinx.util.parsing import nested_parse_to_nodes

# A class does not say whether it parses its content, so these are listed.
RAW = """
    autosummary code code-block csv-table currentmodule date default-role digraph doctest glossary graph
    graphviz highlight image include index line-block literalinclude math meta parsed-literal productionlist
    raw replace role sourcecode testcleanup testcode testoutput testsetup toctree unicode
"""
EXTENSIONS = ["autodoc", "autosummary", "doctest", "graphviz", "ifconfig", "inheritance_diagram", "todo"]


class Node(nodes.Element):
    """A directive or a role."""


class Options(defaultdict):
    def __bool__(self) -> bool:
        return True


class Recorder(rst.Directive):
    has_content = True
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        name = self.name.lower()
        options = "".join(f" :{key}: {value or ''}" for key, value in self.options.items())
        node = Node(label=f"directive {name} {' '.join(self.arguments)}{options}")
        if isinstance(self.state, states.SubstitutionDef):
            return [nodes.inline()]
        if name not in RAW.split():
            node += nested_parse_to_nodes(self.state, self.content, offset=self.content_offset)
        elif self.content:
            node += nodes.literal_block("", "\n".join(self.content))
        return [node]


class Foreign(Recorder):
    """A directive of a third party, whose shape neither side can know."""

    optional_arguments = 1

    def run(self) -> list[nodes.Node]:
        return [Node(label=f"foreign {self.name.lower()}")]


def record_directives(app: Sphinx) -> None:
    find = directives.directive

    def recorder(name: str, _language: object, document: nodes.document) -> tuple[type, list]:
        domain, _, local = name.lower().rpartition(":")
        domains = [app.registry.domains.get(it) for it in ([domain] if domain else ["py", "std"])]
        found = (it.directives.get(local) for it in domains if it)
        real = next(filter(None, found), None) or find(name, languages.en, document)[0]
        if real is None:
            return Foreign, []
        shape = {
            "optional_arguments": min(1, real.required_arguments + real.optional_arguments),
            "option_spec": Options(lambda: directives.unchanged) if real.option_spec else None,
        }
        return type("Shaped", (Recorder,), shape), []

    directives.directive = recorder
    states.Inliner.interpreted = lambda _self, _raw, text, role, _line: (
        [Node(label=f"{role.lower()}|{utils.unescape(text)}")],
        [],
    )


def inline(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return node.astext()
    inside = "".join(map(inline, node.children))
    match node.tagname:
        case "Node":
            return f"<role {node['label']}>"
        case "reference":
            return f"<reference {inside}|{node.get('refuri') or node.get('refname', '')}>"
        case "footnote_reference" | "citation_reference":
            return "<footnote>"
        case "emphasis" | "strong" | "literal" | "substitution_reference" | "target" if inside:
            return f"<{node.tagname} {inside}>"
        case "classifier":
            return f" : {inside}"
    return inside


def words(text: str) -> str:
    return " ".join(text.split())


def outline(node: nodes.Element, level: int = 0) -> Iterator[str]:
    def nested(label: str, children: list[nodes.Node]) -> Iterator[str]:
        yield words(label)
        for child in children:
            yield from (f"  {line}" for line in outline(child))

    match node.tagname:
        case "system_message" | "label" | "colspec":
            return
        case "document" | "section" | "tgroup" | "thead" | "tbody":
            for child in node.children:
                yield from outline(child, level + (node.tagname == "section"))
        case "title":
            yield words(f"heading {level} {inline(node)}")
        case "paragraph" | "attribution":
            yield words(f"{node.tagname} {inline(node)}")
        case "literal_block" | "doctest_block" | "comment":
            yield node.tagname
            yield from (f"  |{line}" for line in node.astext().strip("\n").split("\n"))
        case "line_block":
            yield node.tagname
            yield from (f"  {words('line ' + inline(line))}" for line in node.findall(nodes.line))
        case "target":
            name = "".join(node["names"] + node["dupnames"])
            yield words(f"target {name}|{node.get('refuri') or node.get('refname', '')}")
        case "enumerated_list":
            yield from nested(f"enumerated_list {node.get('start', 1)}", node.children)
        case "definition_list_item" | "field":
            yield from nested("item " + "".join(map(inline, node.children[:-1])), node.children[-1].children)
        case "option_list_item":
            yield from nested(f"item {node[0].astext()}", node[1].children)
        case "row":
            yield from nested("header" if node.parent.tagname == "thead" else "row", node.children)
        case "entry":
            yield from nested(
                f"cell {node.get('morecols', 0) + 1}x{node.get('morerows', 0) + 1}", node.children
            )
        case "substitution_definition":
            yield f"substitution {''.join(node['names'] + node['dupnames'])}"
        case "Node":
            yield from nested(node["label"], node.children)
        case other:
            yield from nested(other, node.children)


def main() -> None:
    with tempfile.TemporaryDirectory() as empty:
        extensions = {"extensions": [f"sphinx.ext.{name}" for name in EXTENSIONS]}
        record_directives(
            Sphinx(empty, None, f"{empty}/out", f"{empty}/out", "dummy", extensions, None, None)
        )
    settings = frontend.get_default_settings(rst.Parser)
    settings.halt_level, settings.warning_stream, settings.line_length_limit = 5, io.StringIO(), sys.maxsize
    outlines = {}
    for path in sys.stdin.read().splitlines():
        document = utils.new_document(path, settings)
        rst.Parser().parse(Path(path).read_text(encoding="utf-8-sig", errors="replace"), document)
        outlines[path] = list(outline(document))
    json.dump(outlines, sys.stdout)


if __name__ == "__main__":
    main()
