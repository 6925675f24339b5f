// Work is never lost: not to a reload, another tab, an example, a link or a reset.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { schema } from "./samples.mjs";
import { lacks, playground, shows, useSite } from "./support.mjs";

const site = useSite();
const fixture = (name) => readFile(new URL(`fixtures/${name}`, import.meta.url), "utf8");

async function shareLink({ button, dialog }) {
  await button("Share").click();
  return (await dialog.getByLabel("Link").inputValue()).slice(site.url.length);
}

test("work survives a reload straight after typing", async (t) => {
  const { page, paste, preview } = await site.visit(t);
  await paste(schema("Mine", "Typed a moment ago."));
  await page.reload();
  await shows(preview, "Typed a moment ago.");
});

test("dropped files survive a reload, with the edits to them", async (t) => {
  const { page, pick, paste, source, preview, quickOpen } = await site.visit(t);
  await pick({ "a.cc": schema("First", "Dropped."), "b.cc": schema("Second", "Untouched.") });
  await shows(source, "Dropped.");
  await paste(schema("First", "Edited."));
  await shows(preview, "Edited.");
  await page.reload();
  await shows(preview, "Edited.");
  await quickOpen("Second");
  await shows(preview, "Untouched.");
});

test("a dropped file replaces one of its name, which Undo brings back", async (t) => {
  const { pick, paste, source, button, notices } = await site.visit(t);
  await paste(schema("Mine", "Typed here."));
  await pick({ "example.cc": schema("Mine", "From the disk.") });
  await shows(source, "From the disk.");
  await button("Undo", notices).click();
  await shows(source, "Typed here.");
});

test("two tabs do not overwrite each other", async (t) => {
  const first = await site.visit(t);
  await first.paste(schema("Mine", "From the first tab."));
  await first.page.reload();
  await shows(first.preview, "From the first tab.");
  const second = playground(await first.page.context().newPage());
  await second.page.goto(site.url);
  await shows(second.preview, "From the first tab.");
  await second.paste(schema("Mine", "From the second tab."));
  for (const [tab, text] of [
    [second, "second tab"],
    [first, "first tab"],
  ]) {
    await tab.page.reload();
    await shows(tab.preview, text);
  }
});

test("an example, a link and a reset can each be taken back", async (t) => {
  const { page, paste, preview, button, dialog, notices } = await site.visit(t);
  await paste(schema("Mine", "Not saved anywhere else."));
  await button("Reset").click();
  await shows(preview, "Ramp");
  await button("Undo", notices).click();
  await shows(preview, "Not saved anywhere else.");

  await page.goto(site.url + (await fixture("link-v1.txt")).trim());
  await shows(preview, "Sent in a link");
  await button("Undo", notices).click();
  await shows(preview, "Not saved anywhere else.");

  await button("Learn").click();
  await button(/A Caffe2 operator/, dialog).click();
  await shows(preview, "CUDA");
  await page.reload();
  await button("Open").click();
  await button(/Mine.*1 file edited/, dialog).click();
  await shows(preview, "Not saved anywhere else.");
});

test("a removed file can be brought back", async (t) => {
  const { preview, button, notices } = await site.visit(t);
  await shows(preview, "Ramp");
  await button("Remove file").click();
  await shows(preview, "Nothing to preview");
  await button("Undo", notices).click();
  await shows(preview, "Ramp");
});

test("a link opens the files and the view in a fresh profile", async (t) => {
  const sender = await site.visit(t);
  await sender.paste(schema("Sent", "Größe *🙂*"));
  await shows(sender.preview, "Sent");
  await sender.view("Markdown");
  const { page, preview, paste } = await site.visit(t, await shareLink(sender));
  await shows(preview, "Größe *🙂*");
  await paste(schema("Sent", "Changed since."));
  await page.reload();
  await shows(preview, "Changed since.");
});

test("a workspace too large for a link offers the files of the open view", async (t) => {
  const sender = await site.visit(t);
  await sender.pick({
    "op.cc": schema("Small", "Fits."),
    "noise.h": `// ${randomBytes(60_000).toString("hex")}`,
  });
  await shows(sender.preview, "Fits.");
  const link = await shareLink(sender);
  await shows(sender.dialog, /too large for a link.*op\.cc/);
  assert.ok((await sender.download(sender.button(/Download all/))).bytes.includes("noise.h"));
  const { page, preview } = await site.visit(t, link);
  await shows(preview, "Fits.");
  await lacks(page.getByRole("navigation", { name: "Files" }), "noise.h");
});

test("a link of format 1 opens", async (t) => {
  const { preview } = await site.visit(t, (await fixture("link-v1.txt")).trim());
  await shows(preview, "Sent in a link of *format 1* 🙂");
});

test("a saved workspace and preferences of format 1 open", async (t) => {
  const stored = Object.entries(JSON.parse(await fixture("storage-v1.json")));
  const localStorage = stored.map(([name, value]) => ({ name, value: JSON.stringify(value) }));
  const storageState = { cookies: [], origins: [{ origin: new URL(site.url).origin, localStorage }] };
  const { page, preview, button } = await site.visit(t, "", { storageState });
  await shows(preview, "Saved in format 1.");
  await shows(page.getByRole("region", { name: "Lesson" }), "Step 2 of 3");
  await button("Theme: dark").waitFor();
});

test("Embed gives a snippet with the files", async (t) => {
  const { paste, preview, button, dialog } = await site.visit(t);
  await paste(schema("Shown", "Ends no </script> element."));
  await shows(preview, "Shown");
  await button("Embed").click();
  const snippet = await dialog.getByLabel("Snippet").inputValue();
  assert.ok(snippet.includes(`src="${site.url}widget.js"`));
  assert.match(snippet, /data-file="example.cc">\nONNX.*Ends no <\\\/script> element/s);
});
