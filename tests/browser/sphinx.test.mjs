import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith } from "./hosting.mjs";
import { SPHINX_PROJECT } from "./samples.mjs";
import { lacks, shows, useSite } from "./support.mjs";

const site = useSite();

async function withProject(t, more = {}) {
  const playground = await site.visit(t);
  await shows(playground.preview, "Ramp");
  await playground.drop(folderWith({ ...SPHINX_PROJECT, ...more }));
  await shows(playground.preview, "Heat the dough.");
  return playground;
}

test("a dropped project shows a gap, and one click closes it", async (t) => {
  const { coverage, preview, button, download } = await withProject(t);
  await shows(coverage, /Missing \(1\).*bakery\.knead/s);
  await button(/^Fix/, coverage).click();
  await shows(coverage, "100%");
  await shows(preview, "Work the dough.");
  await button("My edits").click();
  await shows(preview, /bakery\.knead\s*was missing, is documented/);
  await button("Download").click();
  const patch = String((await download(button("As a patch"))).bytes);
  assert.match(patch, /^\+\+\+ b\/docs\/api\.rst$/m);
  assert.match(patch, /^\+\.\. autofunction:: (bakery\.)?knead\r\n/m, "the file's own line ends are kept");
});

test("what is of no use in a folder is skipped", async (t) => {
  const noise = {
    ".git/config": "",
    "build/lib/bakery/old.py": "",
    "env/pyvenv.cfg": "",
    "env/site.py": "",
    "logo.png": "",
  };
  const { page } = await withProject(t, noise);
  const files = page.getByRole("navigation", { name: "Files" });
  assert.deepEqual(await files.getByRole("listitem").allTextContents(), [
    "docs",
    "api.rst",
    "conf.py",
    "guide.rst",
    "src",
    "bakery",
    "__init__.py",
  ]);
});

test("a folder can be picked too", async (t) => {
  const { page, button, coverage } = await site.visit(t);
  await button("Open").click();
  await page.getByLabel("A folder").setInputFiles(folderWith(SPHINX_PROJECT));
  await shows(coverage, "bakery.knead");
});

test("the page follows edits to its Python", async (t) => {
  const { quickOpen, source, paste, preview, coverage } = await withProject(t);
  await quickOpen("init");
  await shows(source, "def knead");
  await paste('"""Bread."""\n\n\ndef baked():\n    """Changed."""\n');
  await shows(coverage, /Stale \(1\).*bakery\.bake.*Probably renamed to/s);
  await lacks(preview, "Heat the dough.");
});

test("a link to another page opens it, and names are completed", async (t) => {
  const { page, preview, source } = await withProject(t);
  await preview.getByRole("link", { name: "Guide" }).click();
  await shows(source, "Start with flour.");
  await source.press("ControlOrMeta+End");
  await page.keyboard.type("\n.. autofunction:: bakery.kn");
  await page.getByRole("option", { name: /knead/ }).click();
  await shows(preview, "Work the dough.");
});

test("a pasted page and a pasted module are compared", async (t) => {
  const { paste, button, dialog, source, coverage } = await site.visit(t);
  await paste("API\n===\n\n.. autofunction:: oven.heat\n");
  await button("New file").click();
  await dialog.getByRole("textbox").fill("oven.py");
  await button("Create").click();
  await lacks(source, "API");
  await paste('def heat():\n    """Up."""\n\ndef cool():\n    """Down."""\n');
  await shows(coverage, /Missing.*oven\.cool/s);
});
