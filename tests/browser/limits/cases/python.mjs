// Python.

import { ENORMOUS, lines, nest, nesting, numbered, past, stairs } from "./table.mjs";

export const CONF = { "conf.py": "extensions = ['sphinx.ext.autodoc']\n" };
export const AUTOMODULE = ".. automodule:: m\n   :members:\n   :undoc-members:\n";
export const python = (code, page = AUTOMODULE) => ({
  ...CONF,
  "index.rst": page,
  "m.py": `globals()["Well" + "read"] = lambda: 1\nimport abc\n${code}\n`,
});
const value = (expression) =>
  python(
    `x = ${expression}\n@abc.abstractmethod(${expression})\ndef f(a: ${expression}, b=${expression}): "Doc."`,
  );
const blocks = (header) => (n) =>
  python(stairs(n + 1, (indent, nth) => indent + (nth < n ? header : "pass")));
const PYTHON = "coverage rst decorators";

nesting(
  "Python",
  PYTHON,
  { under: 90, over: 101, says: /limit of (100|1000)\b/ },
  {
    parentheses: (n) => value(nest(n, "(", "1", ")")),
    lists: (n) => value(nest(n, "[", "1", "]")),
    dicts: (n) => value(nest(n, "{1: ", "1", "}")),
    calls: (n) => value(nest(n, "str(", "1", ")")),
    subscripts: (n) => value(nest(n, "list[", "int", "]")),
    comprehensions: (n) => value(nest(n, "[a for a in ", "[1]", "]")),
    "f-strings": (n) => value(nest(n, "f'{", "1", "}'")),
    "format specs": (n) => value(`f'${nest(n, "{1:", "", "}")}'`),
    signs: (n) => value(nest(n, "~", "1")),
    nots: (n) => value(nest(n, "not ", "1")),
    powers: (n) => value(nest(n, "1 ** ", "1")),
    lambdas: (n) => value(nest(n, "lambda: ", "1")),
    "lambdas' defaults": (n) => value(nest(n, "lambda a=", "1", ": 1")),
    conditionals: (n) => value(nest(n, "1 if 0 else ", "1")),
    patterns: (n) => python(`match 1:\n case ${nest(n, "[", "a", "]")}: pass`),
    targets: (n) => python(`${nest(n, "[", "a", "]")} = 1`),
    ifs: blocks("if abc.x:"),
    loops: blocks("for a in [1]:"),
    functions: blocks("def f():"),
    withs: blocks("with a:"),
  },
);
nesting(
  "Python",
  PYTHON,
  { under: 990, over: 1001, says: /limit of 1000/ },
  {
    sums: (n) => value(nest(n, "1 + ", "1")),
    attributes: (n) => value(`abc${".a".repeat(n)}`),
    "chained calls": (n) => value(`str${"()".repeat(n)}`),
    unions: (n) => value(nest(n, "int | ", "int")),
  },
);
// These are invalid, or nest without a stated limit.
for (const [name, files] of Object.entries({
  classes: blocks("class C:"),
  ...Object.fromEntries(
    [
      "await ",
      "async ",
      "yield ",
      "*",
      "a := ",
      "1 and ",
      "1 < ",
      "a = ",
      "if a: ",
      "@",
      "del ",
      "f'{",
      "([",
    ].map((it) => [`\`${it.trim()}\``, (n) => python(nest(n, it, "a"))]),
  ),
  "`as` in a pattern": (n) => python(`match 1:\n case a${" as a".repeat(n)}: pass`),
  recursion: (n) => python(`def f(n):\n return f(n - 1) if n else 0\nx = f(${n})`),
  elifs: (n) => python(`if abc.x: pass\n${"elif abc.x: pass\n".repeat(n)}`),
  decorators: (n) => python(`${"@staticmethod\n".repeat(n)}def f(): pass`),
  "lists built in lists": (n) =>
    python(`a = []\n${"a = [a, a]\n".repeat(n)}b = str(a) + repr(a == a)\ndef f(c=a): pass`),
  "an annotation in quotes": (n) =>
    python(`def f(a: "${nest(n, "int | ", "int")}", b: "${nest(n, "[", "", "]")}"): pass`),
  "a signature on a page": (n) =>
    python("", `${AUTOMODULE}\n.. py:function:: f(a=${nest(n, "1 + ", "1")}, b=${nest(n, "[", "", "]")})\n`),
})) {
  past(`Python: ${name} × ${ENORMOUS}`, PYTHON, /Wellread|limit|syntax/, () => files(ENORMOUS));
}
nesting(
  "Python",
  "coverage",
  { under: 30, over: 241, enormous: 300, says: /limit of 240/ },
  {
    imports: (n) => ({
      ...python("from m0 import *"),
      ...numbered(n, (k) => [`m${k}.py`, k + 1 < n ? `from m${k + 1} import *` : ""]),
    }),
  },
);
nesting(
  "Python",
  "coverage",
  { under: 190, over: 201, enormous: 5000, says: /limit of 200/ },
  {
    "base classes": (n) => python(`class C0: pass\n${lines(n, (k) => `class C${k + 1}(C${k}): pass`)}`),
  },
);
nesting(
  "Python",
  "decorators",
  { under: 60, over: 65, says: /limit of 64/, shows: /from tools import a0/ },
  {
    "aliases of a decorator": (n) => ({
      "m.py": `from tools import a0\ndef outer():\n${lines(n, (k) => ` a${k + 1} = a${k}`)} @a${n}\n def f(): pass\n`,
    }),
  },
);
