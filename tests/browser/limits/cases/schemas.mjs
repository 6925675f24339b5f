// Protobuf text, JSON, settings and diffs.

import { cpp, DOC, schema } from "./cpp.mjs";
import { ENORMOUS, lines, nest, nesting, past, times, within } from "./table.mjs";

export const opList = (inner) => ({ "a.pbtxt": `op { name: "A" summary: "Well" "read" ${inner} }` });
const attr = (value) => `attr { name: "f" type: "func" default_value { ${value} } }`;
const funcs = (n) => nest(Math.ceil(n / 3) - 1, 'func { attr { key: "k" value { ', "i: 1", " } } }");
export const json = (extra) => ({
  "a.json": `{"version": 1, "operators": [{"name": "A", "doc": "Well\\u0072ead", ${extra}}]}`,
});

nesting(
  "pbtxt",
  "schemas",
  { under: 63, over: 66, says: /limit of 64/ },
  {
    messages: (n) => opList(attr(funcs(n))),
    "a default in a spec": (n) => ({
      "a.cc": `REGISTER_OP("A").Attr(R"(f: func = { attr { key: "k" value { ${funcs(n)} } } })").Doc(${DOC});`,
    }),
  },
);
past("pbtxt: 201 mistakes", "schemas", /limit of 200/, () => ({ "a.pbtxt": "op { name: 1 }\n".repeat(201) }));
past("pbtxt: 500,000 mistakes", "schemas", /limit of 200/, () => opList("oops: 1\n".repeat(500_000)));
past("a spec of 50,000 lists", "schemas", /error/i, () => ({
  "a.cc": `REGISTER_OP("A").Attr("a: ${nest(ENORMOUS, "list(", "int", ")")}").Attr("b: list(int) = ${"[".repeat(ENORMOUS)}");`,
}));
nesting(
  "JSON",
  "schemas",
  { under: 16, over: 18, says: /limit of 16/ },
  {
    "lists in a default": (n) => json(`"attributes": [{"name": "a", "default": ${nest(n, "[", "1", "]")}}]`),
  },
);
within("JSON: 50,000 lists under an unknown key", "schemas", () =>
  json(`"later": ${nest(ENORMOUS, "[", "1", "]")}`),
);
past("settings: 50,000 lists", "schemas", /recurs/, () => ({
  ...cpp(""),
  "opdoc.toml": `define = ${"[".repeat(ENORMOUS)}`,
}));
const named = (length) => ({ "a.cc": `REGISTER_OP("${"A".repeat(length)}").Doc(${DOC});` });
within("an op's name of 240 bytes", "migrate", () => named(240));
past("an op's name of 241 bytes", "migrate", /limit of 240 bytes/, () => named(241));

const trees = (make) => ({ "old/a.cc": make("old"), "new/a.cc": make("new") });
past("diff: 3,000 changed operators", "diff", /more|left out/, () =>
  trees((word) => lines(3000, (k) => schema(`"${word}"`, `A${k}`))),
);
for (const count of [10_001, 300_000]) {
  past(`diff: ${count} differing words on each side`, "diff", /new0 new1/, () =>
    trees((word) => schema(`"${times(count, (k) => word + k).join(" ")}"`)),
  );
}
