// Two widgets in a site built by real Sphinx and in one built by real MkDocs, each as the manual says.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { examples, folderWith, newTab } from "../hosting.mjs";
import { DIST, lacks, landmarks, launch, serve, shows } from "../support.mjs";

const example = (language) => examples("embedding.md", language)[0];

/** The manual's widget, and another whose text Markdown or rst would change if they saw it. */
function twice(snippet) {
  const other = snippet.replace(/( +)ONNX.*/, '$1#define DOC "Has *a* & <b>b</b>."\n\n$&');
  return `${snippet}\n${other.replace('"Divides each element by two."', "DOC")}`;
}

async function useBothWidgets(t, folder, site, build) {
  cpSync(DIST, join(folder, site), { recursive: true });
  execFileSync(process.env.OPDOC_SITE_PYTHON, ["-m", ...build.split(" ")], { cwd: folder });
  const [server, browser] = await Promise.all([serve(join(folder, "site")), launch()]);
  t.after(() => Promise.all([server.close(), browser.close()]));
  const { page, faults } = await newTab(t, browser);
  await page.goto(`${server.url}guide/${build.startsWith("sphinx") ? "try.html" : "try/"}`);

  const [first, second] = [0, 1].map((index) => page.locator("opdoc-playground").nth(index));
  await shows(landmarks(first).preview, "Divides each element by two.");
  await second.scrollIntoViewIfNeeded();
  const { source, preview } = landmarks(second);
  await shows(source, '#define DOC "Has *a* & <b>b</b>."');
  await shows(preview, "Has a & b.");

  // Each of these keys is a shortcut in one of the two themes.
  await source.press("ControlOrMeta+Home");
  await source.press("End");
  await source.pressSequentially(' " Press s/n? p"');
  await shows(preview, "Press s/n? p");
  await lacks(landmarks(first).preview, "Press");
  assert.equal(page.workers().filter((worker) => worker.url().includes("opdoc")).length, 1);
  assert.deepEqual(faults, []);
}

test("Sphinx", (t) => {
  const folder = folderWith({
    "docs/conf.py": example("python"),
    "docs/index.rst": "Home\n====\n\n.. toctree::\n\n   guide/try\n",
    "docs/guide/try.rst": `Try it\n======\n\n${twice(example("rst"))}`,
  });
  return useBothWidgets(t, folder, "docs/_static/opdoc", "sphinx -q -W docs site");
});

test("MkDocs", (t) => {
  const folder = folderWith({
    // The default theme would fetch its highlighter from another host.
    "mkdocs.yml": `site_name: Ops\ntheme: { name: mkdocs, highlightjs: false }\n${example("yaml")}`,
    "docs/index.md": "# Home\n",
    "docs/guide/try.md": `# Try it\n\n${twice(example("markdown"))}`,
  });
  return useBothWidgets(t, folder, "docs/opdoc", "mkdocs build --quiet --strict");
});
