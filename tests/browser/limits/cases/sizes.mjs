// Files and archives.

import { tarGz, zip } from "../archives.mjs";
import { cpp, DOC, schema } from "./cpp.mjs";
import { MYST, RST } from "./pages.mjs";
import { CONF, python } from "./python.mjs";
import { json, opList } from "./schemas.mjs";
import { filled, lines, MIB, past, times, within } from "./table.mjs";

const WORDS = "Some words that fill a line, much as the sentences of real docs do. ".repeat(12);
const sized = (path, start, make, end) => (size) => ({ ...CONF, [path]: filled(size, start, make, end) });
const OF_SIZE = {
  "C++": ["render", sized("a.cc", schema(DOC, "Z"), (k) => schema(`"${WORDS}"`, `A${k}`))],
  pbtxt: [
    "render",
    sized("a.pbtxt", opList("")["a.pbtxt"], (k) => `op { name: "A${k}" summary: "${WORDS}" }\n`),
  ],
  JSON: [
    "render",
    sized(
      "a.json",
      json('"line": 1')["a.json"].slice(0, -2),
      (k) => `,\n{"name": "A${k}", "doc": "${WORDS}"}`,
      "]}",
    ),
  ],
  Python: [
    "coverage",
    (size) => ({
      ...python(""),
      ...sized(
        "m.py",
        python("")["m.py"],
        (k) => `def f${k}(a, b=1):\n "${WORDS}"\n return g(a) + b\n`,
      )(size),
    }),
  ],
  rst: ["rst", sized("index.rst", `${RST}\n\n`, (k) => `Title ${k}\n===========\n\n- *${k}* ${WORDS}\n\n`)],
  MyST: ["myst", sized("index.md", `${MYST}\n\n`, (k) => `# Title ${k}\n\n- *${k}* ${WORDS}\n\n`)],
};
for (const [language, [jobs, files]] of Object.entries(OF_SIZE)) {
  within(`size: 32 MiB of ${language}`, jobs, () => files(32 * MIB));
  past(`size: over 32 MiB of ${language}`, jobs, /limit of 32 MiB/, () => files(32 * MIB + 1));
}
past("size: 32 MiB of C++ tokens", "render", /limit of 5000000 tokens/, () => cpp("int a;".repeat(5 * MIB)));
past("size: 32 MiB of Python tokens", "coverage", /limit of 2000000 tokens/, () =>
  python("a\n".repeat(15 * MIB)),
);
past("size: over 32 MiB of Markdown as HTML", "page", /limit of 32 MiB for HTML/, () => ({
  "a.cc": `#define D std::string(${MIB}, 'a')\n${lines(33, (k) => schema("D", `A${k}`))}`,
}));
past("size: 20,000 findings in one doc", "schemas", /never replaced/, () =>
  cpp("", `R"(${"{name} a<T>\n".repeat(10_000)})"`),
);
past("size: 20,000 findings on one line", "schemas", /never replaced/, () =>
  cpp("", `"${"{name} a<T> ".repeat(10_000)}"`),
);

const [EMPTY, ONE] = [Buffer.alloc(0), ["a.cc", Buffer.from(schema(DOC))]];
const comment = (size) => Buffer.from(`/*${" ".repeat(size - 4)}*/`);
const copies = (count, suffix, bytes) => [
  ONE,
  ...times(count, (k) => [`d${k % 100}/f${k}.${suffix}`, bytes]),
];
for (const [name, pack] of Object.entries({ "a.zip": zip, "a.tgz": tarGz })) {
  const archive = (...args) => ({ [name]: pack(copies(...args)) });
  within(`size: 200,000 files in ${name}`, "html", () => archive(199_999, "cc", EMPTY));
  past(`size: 200,001 files in ${name}`, "html", /limit of 200000 files/, () =>
    archive(200_000, "cc", EMPTY),
  );
  within(`size: 511 MiB of source in ${name}`, "html", () => archive(511, "cc", comment(MIB)));
  past(`size: over 512 MiB of source in ${name}`, "html", /limit of 512 MiB/, () =>
    archive(512, "cc", comment(MIB)),
  );
}
past("size: over 2 GiB in a.tgz", "html", /limit of 2 GiB/, () => ({
  "a.tgz": tarGz(copies(128, "so", Buffer.alloc(16 * MIB))),
}));
