// C++.

import { ENORMOUS, lines, MIB, nest, nesting, numbered, past, within } from "./table.mjs";

export const DOC = '"Well" "read"';
export const schema = (doc, name = "A") =>
  `ONNX_OPERATOR_SET_SCHEMA(${name}, 1, OpSchema().SetDoc(${doc}));\n`;
export const cpp = (before, doc = DOC) => ({ "a.cc": `${before}\n${schema(doc)}` });
const body = (code, before = "") => cpp(`${before}\nstd::string f() { ${code} }`, "f()");
const number = (value) =>
  body(`int v[] = {0}; return (${value}) == 12345 ? "" : ${DOC};`, "int g(int x) { return x; }");
const condition = (test) => cpp(`#if ${test}\n#define D ${DOC}\n#endif`, "D");

nesting(
  "C++",
  "schemas",
  { under: 90, over: 101, says: /limit of 100\b|more than 100 deep/ },
  {
    includes: (n) => ({
      ...cpp('#include "h0.h"', "D"),
      ...numbered(Math.min(n, 150), (nth) => [`h${nth}.h`, `#include "h${nth + 1}.h"\n`]),
      [`h${Math.min(n, 150)}.h`]: `#define D ${DOC}\n`,
    }),
    "macro arguments": (n) => cpp("#define ID(x) x", nest(n, "ID(", DOC, ")")),
    namespaces: (n) => ({ "a.cc": nest(n, "namespace n {", schema(DOC), "}") }),
    parentheses: (n) => cpp("", nest(n, "(", DOC, ")")),
    calls: (n) => number(nest(n, "g(", "1", ")")),
    subscripts: (n) => number(nest(n, "v[", "0", "]")),
    casts: (n) => number(nest(n, "(int)", "1")),
    "unary operators": (n) => number(nest(n, "!", "1")),
    conditionals: (n) => number(nest(n, "0 ? 0 : ", "1")),
    assignments: (n) => body(`int x = 0; ${nest(n, "x = ", "1")}; return x ? ${DOC} : "";`),
    "braced lists": (n) => body(`int x = ${nest(n, "{", "1", "}")}; return x ? ${DOC} : "";`),
    "template arguments": (n) =>
      body(`${nest(Math.min(n, 5000), "std::vector<", "int", ">")} x; return x.empty() ? ${DOC} : "";`),
    blocks: (n) => body(nest(n, "{", `return ${DOC};`, "}")),
    ifs: (n) => body(nest(n, "if (true) ", `return ${DOC};`)),
    loops: (n) => body(nest(n, "for (;;) ", `return ${DOC};`)),
    "brackets in #if": (n) => condition(nest(n, "(", "1", ")")),
    "operators in #if": (n) => condition(nest(n, "+ ", "1")),
  },
);
nesting(
  "C++",
  "schemas",
  { under: 90, over: 401, enormous: 20_000, says: /limit of (100|400)\b/ },
  {
    lambdas: (n) => cpp("", nest(n, "[] { return ", DOC, "; }()")),
    recursion: (n) => cpp(`std::string f(int n) { return n ? f(n - 1) : ${DOC}; }`, `f(${n})`),
    constants: (n) =>
      cpp(`const char* k0 = ${DOC};\n${lines(n, (k) => `const char* k${k + 1} = k${k};`)}`, `k${n}`),
    constructors: (n) =>
      cpp(
        `struct S0 { std::string s = ${DOC}; };\n${lines(n, (k) => `struct S${k + 1} { std::string s = S${k}().s; };`)}`,
        `S${n}().s`,
      ),
  },
);
nesting(
  "C++",
  "schemas",
  { under: 900, over: 1001, says: /limit of|more than \d+ deep/ },
  {
    "macros that name macros": (n) =>
      cpp(`#define M0 ${DOC}\n${lines(n, (k) => `#define M${k + 1} M${k}`)}`, `M${n}`),
  },
);
// These nest without a stated limit: they are read, or are unknown.
for (const [name, files] of Object.entries({
  "#if": (n) => ({ "a.cc": nest(n, "#if 1\n", schema(DOC), "#endif\n") }),
  "else ifs": (n) => body(nest(n, "if (false) {} else ", `return ${DOC};`)),
  sums: (n) => number(nest(n, "1 + ", "1")),
  commas: (n) => number(nest(n, "1, ", "1")),
  members: (n) => body(`std::string s = ${DOC}; return s${".substr(0)".repeat(n)};`),
  qualifiers: (n) => cpp("", `${"a::".repeat(n)}b`),
  pointers: (n) => body(`int ${"*".repeat(n)} p; return ${DOC};`),
  structs: (n) => cpp(nest(n, "struct S {", "", "};")),
  "base classes": (n) =>
    cpp(
      `struct S0 { std::string s = ${DOC}; };\n${lines(n, (k) => `struct S${k + 1} : S${k} {};`)}`,
      `S${n}().s`,
    ),
  aliases: (n) =>
    cpp(`using T0 = std::string;\n${lines(n, (k) => `using T${k + 1} = T${k};`)}`, `T${n}(${DOC})`),
  "closures in closures": (n) =>
    body(`std::function<int()> c; for (int i = 0; i < ${n}; i++) c = [c] { return 1; }; return ${DOC};`),
  "lists in lists": (n) =>
    body(`std::vector<Any> v; for (int i = 0; i < ${n}; i++) v = {v, v}; return ${DOC};`),
  "open brackets": (n) => cpp("", "({[".repeat(n)),
})) {
  past(`C++: ${name} × ${ENORMOUS}`, "schemas", /Wellread|limit|unresolved|syntax/i, () => files(ENORMOUS));
}

const doubling = (count) => `#define M0 ""\n${lines(count, (k) => `#define M${k + 1} M${k} M${k}`)}`;
const wide = (tokens) => `#define W ${'"" '.repeat(tokens)}`;
within("C++: a macro of 490,000 tokens", "schemas", () => cpp(wide(490_000), `W ${DOC}`));
past("C++: a macro of 500,001 tokens", "schemas", /limit of 500000 tokens/, () => cpp(wide(500_001), "W"));
past("C++: a macro that doubles 60 times", "schemas", /limit of 500000 tokens/, () =>
  cpp(doubling(60), "M60"),
);
past("C++: macros of 4,100,000 tokens in a file", "schemas", /4000000 in a file/, () =>
  cpp(`${wide(100_000)}\n${lines(40, (k) => `const char* k${k} = W;`)}`, "W"),
);
past("C++: an endless loop", "schemas", /limit of 1000000 steps/, () => body("for (;;) {}"));
past("C++: an endless loop in 500 registrations", "schemas", /limit of \d+ steps/, () => ({
  "a.cc": `std::string f() { for (;;) {} }\n${lines(500, (k) => schema("f()", `A${k}`))}`,
}));
within("C++: a string of 4 MiB", "schemas", () =>
  body(`return std::string(${4 * MIB}, 'a').substr(0, 0) + ${DOC};`),
);
past("C++: a string of over 4 MiB", "schemas", /limit of 4 MiB/, () =>
  body(`return std::string(${4 * MIB + 1}, 'a');`),
);
past("C++: a string that doubles", "schemas", /limit of (4 MiB|1000000 steps)/, () =>
  body('std::string s = "a"; for (;;) s += s;'),
);
past("C++: 100,001 items", "schemas", /limit of 100000 items/, () =>
  body('std::vector<int> v(100001); return v.empty() ? "" : "a";'),
);
past("C++: 100,001 calls on a builder", "schemas", /limit of 100000/, () => ({
  "a.cc": `OPERATOR_SCHEMA(A)${'.SetDoc("")'.repeat(100_001)};`,
}));
past("C++: 101 syntax errors", "schemas", /limit of 100\b/, () => cpp(")\n".repeat(101)));
past("C++: 1,000,000 syntax errors", "schemas", /limit of 100\b/, () => cpp(")\n".repeat(1_000_000)));
