// Other people's pages around the widget, and the manual's examples of them.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** The host that the manual's examples name. */
export const EXAMPLE_HOST = "https://docs.example";

export const schema = (name, doc) => `ONNX_OPERATOR_SET_SCHEMA(${name}, 1, OpSchema().SetDoc("${doc}"));`;

/** The fenced blocks of one language in a page of docs/. */
export function examples(page, language) {
  const blocks = readFileSync(join("docs", page), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}

const scratch = mkdtempSync(join(tmpdir(), "opdoc-"));
process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files, removed when the process ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch, "folder-"));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A tab in a new profile, closed with the test. `faults` gathers uncaught errors and policy violations. */
export async function newTab(test, browser) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 800 } });
  test.after(() => context.close());
  context.setDefaultTimeout(30_000);
  const [page, faults] = [await context.newPage(), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (it) => it.text().includes("Content Security Policy") && faults.push(it.text()));
  return { page, faults };
}
