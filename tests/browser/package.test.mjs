// The packed npm package, installed in a new project: in Node.js, under TypeScript and under Vite.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, createServer } from "vite";
import { examples, folderWith, newTab, schema, writeFiles } from "./hosting.mjs";
import { landmarks, launch, serve, shows } from "./support.mjs";

const GAUGE = {
  "docs/index.rst": ".. autofunction:: gauge.read\n\n.. autofunction:: gauge.reed\n",
  "gauge/__init__.py": 'def read():\n    "Reads."\n\ndef reset():\n    "Resets."\n',
};
const HALVE = { "halve.cc": schema("Halve", "Divides {name} by two.") };

const project = folderWith({ "package.json": '{ "type": "module" }' });
const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8" });
let opdoc;

before(async () => {
  assert.ok(process.env.OPDOC_PACKAGE, "set OPDOC_PACKAGE to the tarball of `cargo xtask npm`");
  run("npm", "install", "--offline", "--no-audit", "--no-fund", resolve(process.env.OPDOC_PACKAGE));
  writeFiles(project, { "all.js": 'export * from "opdoc"; export * from "opdoc/node";' });
  opdoc = await import(pathToFileURL(join(project, "all.js")));
});

test("the manual's examples print what their comments say", () => {
  writeFiles(join(project, "project"), GAUGE);
  const scripts = examples("javascript.md", "js");
  assert.ok(scripts.length > 0);
  for (const script of scripts) {
    const expected = [...script.matchAll(/^console\.log.* \/\/ (.*)$/gm)].map((line) => `${line[1]}\n`);
    assert.equal(run(process.execPath, "--input-type=module", "--eval", script), expected.join(""));
  }
});

test("lint, diff and preview answer", async () => {
  const { findings } = await opdoc.lint(HALVE);
  assert.deepEqual(
    findings.map((it) => [it.code, it.operator]),
    [["unreplaced-placeholder", "Halve"]],
  );
  const settings = { lint: { ignore: ["unreplaced-placeholder"] } };
  assert.deepEqual((await opdoc.lint(HALVE, { settings })).findings, []);

  const next = { "halve.cc": schema("Halve", "Divides x by two.") + schema("Double", "Doubles.") };
  const { added, changed, removed } = await opdoc.diff(HALVE, next);
  const names = [added, changed, removed].map((list) => list.map((it) => it.name));
  assert.deepEqual(names, [["Double"], ["Halve"], []]);

  assert.match((await opdoc.preview(GAUGE, "docs/index.rst")).markdown, /Reads\./);
});

test("a project follows its edits, and refuses use once closed", async () => {
  const gauge = await opdoc.Project.open(GAUGE);
  assert.equal(gauge.coverage().passed, false);
  gauge.setText("docs/index.rst", GAUGE["docs/index.rst"].replace("reed", "reset"));
  assert.equal(gauge.coverage().passed, true);
  gauge.close();
  gauge.close();
  assert.throws(() => gauge.coverage(), /has been closed/);
});

test("saved bytes give the same docs as text", async () => {
  const bytes = Buffer.from(`\ufeff${HALVE["halve.cc"]}\r\n`, "utf16le");
  assert.deepEqual(await opdoc.render({ "halve.cc": bytes }), await opdoc.render(HALVE));
});

test("bad input is named, and the engine goes on working", async () => {
  const refuses = (promise, name, message) => assert.rejects(promise, { name, message });
  await refuses(opdoc.render({ "broken.zip": "PK nonsense" }), "OpdocError", /broken\.zip/);
  await refuses(opdoc.render({ "notes.txt": "hello" }), "OpdocError", /opdoc reads/);
  await refuses(opdoc.render(HALVE, { format: "pdf" }), "OpdocError", /pdf/);
  await refuses(opdoc.render(HALVE, { operators: ["Halv"] }), "OpdocError", /Halve/);
  await refuses(opdoc.lint(HALVE, { settings: { lnit: {} } }), "OpdocError", /lnit/);
  await refuses(
    opdoc.coverage(GAUGE, { settings: { coverage: { failUnder: 5 } } }),
    "OpdocError",
    /failUnder/,
  );
  await refuses(opdoc.render(HALVE["halve.cc"]), "TypeError", /object from path to content/);
  await refuses(opdoc.render({ "a.cc": 1 }), "TypeError", /a\.cc/);

  const { unresolved } = await opdoc.render({
    "a.cc": "ONNX_OPERATOR_SET_SCHEMA(A, 1, OpSchema().SetDoc(gone));",
  });
  assert.deepEqual(
    unresolved.map((it) => it.operator),
    ["A"],
  );
});

test("readFiles skips what is never read, and survives a loop of links", async () => {
  const folder = folderWith({ ...GAUGE, ".git/config": "", "gauge/logo.png": "" });
  symlinkSync(folder, join(folder, "docs/loop"));
  assert.deepEqual(Object.keys(await opdoc.readFiles(folder)).sort(), Object.keys(GAUGE));
});

test("the types describe the real answers, key for key", async () => {
  const faulty = { "a.cc": `${HALVE["halve.cc"]} ONNX_OPERATOR_SET_SCHEMA(A, 1, OpSchema().SetDoc(gone));` };
  const answers = {
    Rendered: await opdoc.render(faulty),
    CoverageReport: await opdoc.coverage(GAUGE, { settings: { coverage: { ignore: ["nothing"] } } }),
    LintReport: await opdoc.lint(faulty),
    Comparison: await opdoc.diff({ "a.cc": schema("Halve", "Divides.") + schema("B", "Goes.") }, faulty),
    PagePreview: await opdoc.preview(GAUGE, "docs/index.rst"),
  };
  const checks = Object.entries(answers).map(
    ([type, it]) => `(${JSON.stringify(it)}) satisfies opdoc.${type};`,
  );
  writeFiles(project, {
    "typed.ts": `import * as opdoc from "opdoc"; import "opdoc/node"; import "opdoc/widget";
      ${checks.join("\n")}
      // @ts-expect-error
      await opdoc.render({}, { format: "pdf" });`,
  });
  run(resolve("node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "typed.ts");
});

test("a Vite project uses the widget and the API, built and in development", async (t) => {
  writeFiles(project, {
    "index.html": `<!doctype html><script type="module" src="main.js"></script><output></output>
      <opdoc-playground><script type="text/plain" data-file="a.cc">${schema("Halve", "Bundled: $x^2$")}</script></opdoc-playground>`,
    "main.js": `import "opdoc/widget"; import { coverage } from "opdoc";
      coverage(${JSON.stringify(GAUGE)}).then((it) => document.querySelector("output").append(it.missing[0].name));`,
  });
  const settings = { root: project, configFile: false, logLevel: "error" };
  await build({ ...settings, base: "./" });
  const built = await serve(join(project, "dist"));
  const development = await (
    await createServer({ ...settings, server: { host: "127.0.0.1", port: 0 } })
  ).listen();
  const browser = await launch();
  t.after(() => Promise.all([built.close(), development.close(), browser.close()]));

  for (const url of [built.url, development.resolvedUrls.local[0]]) {
    const { page, faults } = await newTab(t, browser);
    await page.goto(url);
    await shows(page.locator("body > output"), "gauge.reset");
    await landmarks(page).preview.locator("math msup").waitFor();
    assert.deepEqual(faults, []);
  }
});
