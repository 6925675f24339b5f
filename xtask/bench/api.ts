// Prints the milliseconds that one call of the JavaScript API takes in this new process.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

interface Plan {
  package: string;
  call: "render" | "coverage" | "lint" | "diff" | "preview";
  input: string;
  old: string | null;
}

const plan: Plan = JSON.parse(process.argv[2] ?? "");
const address = (module: string): string => pathToFileURL(join(plan.package, "lib", module)).href;

const start = performance.now();
const opdoc: typeof import("../../npm/lib/index.ts") = await import(address("index.js"));
const { readFiles }: typeof import("../../npm/lib/node.ts") = await import(address("node.js"));
const files = await readFiles(plan.input);
if (plan.call === "diff") await opdoc.diff(await readFiles(plan.old ?? ""), files);
else if (plan.call === "preview") await opdoc.preview(files, Object.keys(files)[0] ?? "");
else await opdoc[plan.call](files);
console.log(performance.now() - start);
