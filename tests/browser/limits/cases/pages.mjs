// rst, MyST and HTML.

import { cpp, DOC } from "./cpp.mjs";
import { AUTOMODULE, CONF } from "./python.mjs";
import { ENORMOUS, lines, MIB, nest, nesting, numbered, past, stairs, times } from "./table.mjs";

const rst = (text, others) => ({ ...CONF, "m.py": "", "index.rst": `${text}\n`, ...others });
const myst = (text) => ({ "m.py": "", "conf.py": "extensions = ['myst_parser']\n", "index.md": `${text}\n` });
export const [RST, MYST] = ["Well\\ read", "Well&#114;ead"];
const indented = (line) => (n) =>
  rst(stairs(n + 1, (indent, nth) => `${indent}${nth < n ? line : RST}\n`, "  "));

nesting(
  "rst",
  "rst coverage",
  { under: 45, over: 49, says: /limit of 48/ },
  {
    bullets: (n) => rst(nest(n, "- ", RST)),
    "numbered lists": (n) => rst(nest(n, "#. ", RST)),
    fields: (n) => rst(`a\n\n${nest(n, ":a: ", RST)}`),
    footnotes: (n) => rst(nest(n, ".. [#] ", RST)),
    "directives on a line": (n) => rst(nest(n, ".. note:: ", RST)),
    quotes: indented("a"),
    directives: indented(".. only:: html"),
    objects: indented(".. py:class:: C"),
    "a docstring": (n) => ({ ...rst(AUTOMODULE), "m.py": `r"""${nest(n, "- ", RST)}"""` }),
  },
);
nesting(
  "MyST",
  "myst coverage",
  { under: 22, over: 49, says: /limit of 48/ },
  {
    quotes: (n) => myst(nest(n, "> ", MYST)),
    bullets: (n) => myst(nest(n, "- ", MYST)),
    fences: (n) => {
      const fences = times(Math.min(n, 1000), (nth) => "`".repeat(nth + 3));
      return myst([...fences.toReversed().map((it) => `${it}{note}`), MYST, ...fences].join("\n"));
    },
  },
);
for (const [name, files] of Object.entries({
  emphasis: (n) => myst(nest(n, "*a **a ", MYST, "** a*")),
  images: (n) => myst(nest(n, "![", MYST, "](a)")),
  "open markup": (n) => myst(`${MYST}\n\n${"[{a}`<*$".repeat(n)}`),
})) {
  past(`MyST: ${name} × ${ENORMOUS}`, "myst", /Wellread|limit/, () => files(ENORMOUS));
}
for (const [name, files] of Object.entries({
  "open markup": (n) => rst(`${RST}\n\n${"*a `b |c [d :e:`f ``g ".repeat(n)}`),
  "line blocks": (n) => rst(`${RST}\n\n${stairs(n, (indent) => `| ${indent}a`)}`),
  "brackets in a tag expression": (n) => rst(`${RST}\n\n.. only:: ${nest(n, "(not ", "html", ")")}\n\n  a`),
  "targets that name targets": (n) => rst(`${RST} a0_\n\n${lines(n, (k) => `.. _a${k}: a${k + 1}_`)}`),
})) {
  past(`rst: ${name} × ${ENORMOUS}`, "rst coverage", /Wellread|limit/, () => files(ENORMOUS));
}
past(`a template: brackets × ${ENORMOUS}`, "coverage", /recursion|limit/, () => ({
  ...rst(".. autosummary::\n   :toctree: api\n   :template: t.rst\n\n   m"),
  "conf.py": "extensions = ['sphinx.ext.autosummary']\ntemplates_path = ['t']\n",
  "t/t.rst": `{{ ${nest(ENORMOUS, "(", "1", ")")} }}`,
}));

const include = (name) => `.. include:: ${name}.txt\n\n`;
nesting(
  "rst",
  "rst coverage",
  { under: 14, over: 17, enormous: 100, says: /limit of 16/ },
  {
    includes: (n) =>
      rst(
        include(0),
        numbered(n, (k) => [`${k}.txt`, k + 1 < n ? include(k + 1) : RST]),
      ),
    "includes in 44 lists": (n) =>
      rst(
        include(0),
        numbered(n, (k) => [`${k}.txt`, nest(n < 16 ? 2 : 44, "- ", k + 1 < n ? include(k + 1) : RST)]),
      ),
    docstrings: (n) =>
      rst(".. autofunction:: m.f0", {
        "m.py": lines(n, (k) => `def f${k}(): r"${k + 1 < n ? `.. autofunction:: m.f${k + 1}` : RST}"`),
      }),
  },
);
nesting(
  "rst",
  "rst",
  { under: 14, over: 17, enormous: 5000, says: /limit of 16/ },
  {
    substitutions: (n) =>
      rst(`|s0|\n\n${lines(n, (k) => `.. |s${k}| replace:: ${k + 1 < n ? `|s${k + 1}|` : RST}`)}`),
  },
);
past("rst: 5,001 includes", "coverage", /5000/, () =>
  rst(include(0).repeat(5001), { "0.txt": ".. function:: f" }),
);
past("rst: includes that multiply", "rst coverage", /limit of 16 levels or/, () =>
  rst(
    include(0),
    numbered(14, (k) => [`${k}.txt`, k < 13 ? include(k + 1).repeat(10) : "a"]),
  ),
);
past("rst: 33 MiB of includes", "rst", /32 MiB/, () =>
  rst(include(0).repeat(33), { "0.txt": `..\n  ${"a".repeat(MIB)}` }),
);
past("rst: 5 MiB of substitutions", "rst", /4 MiB/, () =>
  rst(`${"|s| ".repeat(5)}\n\n.. |s| replace:: ${"a".repeat(MIB)}`),
);
past("rst: substitutions that multiply", "rst", /4 MiB/, () =>
  rst(`|s0|\n\n${lines(14, (k) => `.. |s${k}| replace:: ${k < 13 ? `|s${k + 1}| `.repeat(10) : "a"}`)}`),
);
past("rst: 65 MiB of Markdown", "rst", /limit of 64 MiB/, () =>
  rst(`${"a_\n\n".repeat(66)}.. _a: https://a.test/${"a".repeat(MIB)}`),
);
for (const count of [201, 100_000]) {
  past(`rst: ${count} problems`, "rst", /limit of 200/, () =>
    rst(lines(count, (k) => `:nonesuch${k}:\`a\` a${k}_\n`)),
  );
}
nesting(
  "HTML",
  "html",
  { under: 490, over: 501, says: /limit of 500/ },
  {
    elements: (n) => cpp("", `"${"<div>".repeat(n)}" ${DOC}`),
    quotes: (n) => cpp("", `"${"> ".repeat(n)}" ${DOC}`),
  },
);
