// Usage: node in-node.mjs PACKAGE JOB. Prints what the package's engine said, and its memory.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { askAll } from "./queries.mjs";

const [engine, { paths, queries }] = [`${process.argv[2]}/site/engine-full`, JSON.parse(process.argv[3])];
const { initSync, Workspace } = await import(pathToFileURL(`${engine}.js`));
const { memory } = initSync({ module: readFileSync(`${engine}_bg.wasm`) });
const workspace = new Workspace();
const files = paths.map((path) => ({ path, bytes: readFileSync(path) }));
const said = await askAll((name, query) => workspace.ask(name, query), [["addFiles", { files }], ...queries]);
console.log(JSON.stringify({ said, memory: memory.buffer.byteLength }));
