// The main job in an ordinary Firefox, driven over WebDriver BiDi.

import { test } from "node:test";
import { firefox } from "playwright-core";
import { folderWith, schema } from "./hosting.mjs";
import { DIST, landmarks, serve, shows } from "./support.mjs";

const executablePath = process.env.OPDOC_FIREFOX;
const skip = !executablePath && "set OPDOC_FIREFOX to the path of Firefox";

test("the playground and a widget from another origin work in Firefox", { skip }, async (t) => {
  const site = await serve(DIST, { "access-control-allow-origin": "*" });
  const html = `<!doctype html><script type="module" src="${site.url}widget.js"></script><opdoc-playground>
    <script type="text/plain" data-file="a.cc">${schema("Halve", "In a widget.")}</script></opdoc-playground>`;
  const host = await serve(folderWith({ "index.html": html }));
  t.after(() => Promise.all([site.close(), host.close()]));
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const { source, preview, coverage } = landmarks(page);
  const type = async (text) => {
    await source.click();
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type(text);
  };

  await page.goto(site.url);
  await type(schema("Halve", "Typed in Firefox."));
  await shows(preview, "Typed in Firefox.");
  await page.reload();
  await shows(preview, "Typed in Firefox.");

  const project = folderWith({
    "index.rst": ".. autofunction:: gauge.read\n",
    "gauge.py": 'def read():\n    "Reads."\n\ndef reset():\n    "Resets."\n',
  });
  await page.getByLabel("Open files").setInputFiles([`${project}/index.rst`, `${project}/gauge.py`]);
  await shows(coverage, "gauge.reset");

  await page.goto(host.url);
  await shows(preview, "In a widget.");
  await type(schema("Halve", "Typed in a widget."));
  await shows(preview, "Typed in a widget.");
});
