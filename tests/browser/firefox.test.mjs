// The main job in an ordinary Firefox. Playwright needs a build of its own, so Puppeteer drives this one.

import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { folderWith, schema } from "./hosting.mjs";
import { DIST, serve } from "./support.mjs";

const executablePath = process.env.OPDOC_FIREFOX;
const skip = !executablePath && "set OPDOC_FIREFOX to the path of Firefox";

test("the playground and a widget from another origin work in Firefox", { skip }, async (t) => {
  const site = await serve(DIST, { "access-control-allow-origin": "*" });
  const folder = folderWith({
    "index.html": `<!doctype html><script type="module" src="${site.url}widget.js"></script><opdoc-playground>
      <script type="text/plain" data-file="a.cc">${schema("Halve", "In a widget.")}</script></opdoc-playground>`,
    "index.rst": ".. autofunction:: gauge.read\n",
    "gauge.py": 'def read():\n    "Reads."\n\ndef reset():\n    "Resets."\n',
  });
  const host = await serve(folder);
  t.after(() => Promise.all([site.close(), host.close()]));
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    defaultViewport: { width: 1360, height: 820 },
  });
  t.after(() => browser.close());
  const page = await browser.newPage();

  const find = (selector) =>
    (document.querySelector("opdoc-playground")?.shadowRoot ?? document).querySelector(selector);
  const landmark = (name) => page.waitForFunction(find, {}, `[aria-label="${name}"]`);
  const shows = async (name, text) =>
    page.waitForFunction((region, text) => region.textContent.includes(text), {}, await landmark(name), text);
  const type = async (text) => {
    await (await landmark("Source")).focus();
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.keyboard.type(text);
  };

  await page.goto(site.url);
  await type(schema("Halve", "Typed in Firefox."));
  await shows("Preview", "Typed in Firefox.");
  await page.reload();
  await shows("Preview", "Typed in Firefox.");
  await (await landmark("Open files")).uploadFile(join(folder, "index.rst"), join(folder, "gauge.py"));
  await shows("Coverage", "gauge.reset");

  await page.goto(host.url);
  await shows("Preview", "In a widget.");
  await type(schema("Halve", "Typed in a widget."));
  await shows("Preview", "Typed in a widget.");
});
