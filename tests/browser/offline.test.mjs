// The service worker: use without a network, and the change from one release to the next.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { folderWith, newTab, schema, writeFiles } from "./hosting.mjs";
import { DIST, launch, playground, serve, shows } from "./support.mjs";

let browser;
before(async () => {
  browser = await launch();
});
after(() => browser?.close());

/** Visits a copy of the site, and waits until it is stored. */
async function visited(t) {
  const folder = folderWith();
  cpSync(DIST, folder, { recursive: true });
  // As GitHub Pages does, so that the browser's own cache holds old files.
  const site = await serve(folder, { "cache-control": "max-age=600" });
  t.after(site.close);
  const { page } = await newTab(t, browser);
  await page.goto(site.url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return { folder, site, page, app: playground(page) };
}

/** Publishes a release whose style sheet names it. Unless `isWhole`, that file has yet to arrive. */
function publish(folder, name, isWhole = true) {
  const read = (file) => readFileSync(join(folder, file), "utf8");
  const styles = `${read("app.css")} :root { --release: ${name} }`;
  const worker = read("service-worker.js").replace(/\{.*\}/, (json) => {
    const digest = `sha256-${createHash("sha256").update(styles).digest("base64")}`;
    return JSON.stringify({ id: name, files: { ...JSON.parse(json).files, "app.css": digest } });
  });
  writeFiles(folder, { "service-worker.js": worker, ...(isWhole && { "app.css": styles }) });
}

const releaseIn = (page) =>
  page.evaluate(() => getComputedStyle(document.body).getPropertyValue("--release"));

/** Comes back to the tab, and gives the state in which the new worker ends up. */
function lookForRelease(page) {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    const found = new Promise((resolve) => registration.addEventListener("updatefound", resolve));
    document.dispatchEvent(new Event("visibilitychange"));
    await found;
    const worker = registration.installing;
    await new Promise((resolve) => worker.addEventListener("statechange", resolve));
    return worker.state;
  });
}

test("after one visit it works offline, even the parts that were not used", async (t) => {
  const { site, page, app } = await visited(t);
  await site.close();
  const session = await page.context().newCDPSession(page);
  await session.send("Network.clearBrowserCache");

  await page.goto(`${site.url}?from=bookmark`);
  await app.paste(schema("Halve", "Works offline: $x^2$"));
  await app.preview.locator("math msup").waitFor();
  await page.reload();
  await app.paste("Title\n=====\n\n.. function:: halve(x)\n\n   From the *full* engine.\n");
  await shows(app.preview, "From the full engine.");
});

test("a new release is picked up at a reload, and the old one is dropped", { timeout: 60_000 }, async (t) => {
  const { folder, site, page, app } = await visited(t);
  await app.paste(schema("Halve", "Outlives the release."));
  await shows(app.preview, "Outlives the release.");
  publish(folder, "second");
  assert.equal(await lookForRelease(page), "installed");
  await site.close();

  await page.reload();
  assert.equal(await releaseIn(page), "second");
  await shows(app.preview, "Outlives the release.");
  while ((await page.evaluate(() => caches.keys())).length > 1) await page.waitForTimeout(50);
  assert.match((await page.evaluate(() => caches.keys()))[0], / second$/);
});

test("while a tab runs the old release, every tab gets the old one", async (t) => {
  const { folder, site, page } = await visited(t);
  publish(folder, "second");
  assert.equal(await lookForRelease(page), "installed");
  const other = await page.context().newPage();
  await other.goto(site.url);
  assert.equal(await releaseIn(other), "");
  await other.reload();
  assert.equal(await releaseIn(other), "");

  await page.close();
  // The browser forgets a closed tab a moment later.
  for (let tries = 0; tries < 10 && !(await releaseIn(other)); tries++) await other.reload();
  assert.equal(await releaseIn(other), "second");
});

test("a half-published release is not taken", async (t) => {
  const { folder, page, app } = await visited(t);
  publish(folder, "second", false);
  assert.equal(await lookForRelease(page), "redundant");
  await page.reload();
  await app.paste(schema("Halve", "Still works."));
  await shows(app.preview, "Still works.");
  assert.equal((await page.evaluate(() => caches.keys())).length, 1);
});
