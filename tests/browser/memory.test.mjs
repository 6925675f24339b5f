// Edits must not pile up in the engine.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { schema } from "./hosting.mjs";
import { DIST } from "./support.mjs";

const engine = await import(
  `data:text/javascript,${encodeURIComponent(readFileSync(join(DIST, "engine-full.js")))}`
);
engine.initSync({ module: readFileSync(join(DIST, "engine-full_bg.wasm")) });

/** Each gives files in which a word, new every time, is a name and a text, and what the page would ask. */
const PROJECTS = {
  schemas: (word) => ({
    files: {
      "a.cc": `#include "${word}.h"\n${schema(`Op${word}`, `Text ${word}.`)}`,
      "b.cc": `REGISTER_OP("Op${word}").Doc(doc_${word});\nOPERATOR_SCHEMA(C${word}).SetDoc("${word}");`,
    },
    queries: { previewOperator: {}, listOperators: {}, operatorCoverage: {}, problems: { open: "a.cc" } },
  }),
  "pages and Python": (word) => ({
    files: {
      "docs/api.rst": `T${word}\n======\n\n.. automodule:: shop\n   :members:\n\n.. autoclass:: shop.C${word}\n`,
      "shop/__init__.py": `import m${word}\nclass C${word}:\n    "Text ${word}."\n    def f${word}(self): ...\n`,
    },
    queries: { previewPage: { path: "docs/api.rst" }, coverage: {}, problems: { open: "docs/api.rst" } },
  }),
};

for (const [name, project] of Object.entries(PROJECTS)) {
  test(`a thousand edits to ${name} leave nothing behind`, () => {
    const workspace = new engine.Workspace();
    const mostInUse = (first, count) => {
      let most = 0;
      for (let word = first; word < first + count; word++) {
        const { files, queries } = project(word);
        for (const [path, text] of Object.entries(files)) workspace.ask("setText", { path, text });
        for (const [query, fields] of Object.entries(queries)) workspace.ask(query, fields);
        most = Math.max(most, engine.bytesInUse());
      }
      return most;
    };
    const early = mostInUse(1000, 300);
    const grown = mostInUse(2000, 1000) - early;
    assert.ok(early > 10_000 && grown < 1000, `${early} bytes grew by ${grown}`);
    workspace.free();
  });
}
