// Bad input and bad luck get a plain message, and the user's text stays.

import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { folderWith } from "./hosting.mjs";
import { schema } from "./samples.mjs";
import { shows, useSite } from "./support.mjs";

const site = useSite();
const linkOf = (snapshot) => `#v1=${deflateSync(JSON.stringify(snapshot)).toString("base64url")}`;

async function withWork(t, options) {
  const playground = await site.visit(t, "", options);
  await playground.paste(schema("Mine", "My own words."));
  await shows(playground.preview, "My own words.");
  return playground;
}

test("a killed worker is replaced", async (t) => {
  const { page, source, preview, notices } = await withWork(t);
  await page.workers()[0].evaluate(() => close());
  await source.getByText("What goes in.").click();
  await page.keyboard.type("xyz");
  await shows(preview, /My own words.*xyz/s);
  await shows(notices, "The engine stopped and was restarted");
});

test("a trap in the engine is reported, and the next edit works", async (t) => {
  const { page, paste, problems, preview } = await withWork(t);
  await shows(problems, "Nothing to report");
  await page.workers()[0].evaluate(() => {
    const post = self.postMessage;
    self.postMessage = (message) => {
      if (message.answered?.preview) throw new WebAssembly.RuntimeError("unreachable");
      post(message);
    };
  });
  await paste(schema("Mine", "Trapped."));
  await shows(preview, "The engine crashed on this input");
  await paste(schema("Mine", "Well again."));
  await shows(preview, "Well again.");
});

test("a request that never ends is stopped, and the next edit works", async (t) => {
  const { page, paste, problems, preview } = await withWork(t, {
    prepare: (context) => context.clock.install(),
  });
  await shows(problems, "Nothing to report");
  await page.workers()[0].evaluate(() => {
    const post = self.postMessage;
    self.postMessage = (message) => {
      if (!message.answered?.preview) return post(message);
      console.log("stuck");
      for (;;);
    };
  });
  await Promise.all([
    page.waitForEvent("console", (it) => it.text() === "stuck"),
    paste(schema("Mine", "Stuck.")),
  ]);
  await page.clock.runFor(31_000);
  await shows(preview, "limit of 30 seconds");
  await paste(schema("Mine", "Well again."));
  await shows(preview, "Well again.");
});

test("an archive or a file in a folder that is too large is not read", async (t) => {
  const { drop, preview, notices } = await withWork(t);
  const folder = folderWith({ "huge.zip": "", "tree/huge.cc": "", "tree/a.cc": schema("Small", "Read.") });
  truncateSync(join(folder, "huge.zip"), 2 ** 30 + 1);
  truncateSync(join(folder, "tree/huge.cc"), 2 ** 25 + 1);
  await drop(join(folder, "huge.zip"));
  await shows(notices, "over the limit of 1 GiB");
  await shows(preview, "My own words.");
  await drop(join(folder, "tree"));
  await shows(notices, /limit of 32 MiB: .*huge\.cc/);
  await shows(preview, "Read.");
});

test("an engine that cannot be loaded is tried again", async (t) => {
  const prepare = (context) => context.route("**/engine-*.wasm", (route) => route.abort());
  const { page, source, paste, preview, notices } = await site.visit(t, "", { prepare });
  await shows(notices, "The engine could not be loaded");
  await shows(source, "Ramp");
  await page.context().unroute("**/engine-*.wasm");
  await paste(schema("Mine", "Loaded at last."));
  await shows(preview, "Loaded at last.");
  await shows(page.getByRole("navigation", { name: "Files" }), "example.cc");
});

test("a truncated, oversized or newer link says so", async (t) => {
  const { page, preview, notices } = await withWork(t);
  const link = linkOf({ project: { originals: { "a.cc": schema("Theirs", "Text.") } } });
  for (const [fragment, message] of [
    [link.slice(0, -9), "incomplete or damaged"],
    [linkOf({ project: { originals: { "a.cc": " ".repeat(5 << 20) } } }), "limit of 4 MiB"],
    ["#v7=AAAA", "from a newer opdoc"],
    ["#open=nonesuch", "no lesson or example"],
  ]) {
    await page.goto(site.url + fragment);
    await shows(notices, message);
    await shows(preview, "My own words.");
  }
});

test("a picture is turned away", async (t) => {
  const { pick, preview, notices } = await withWork(t);
  await pick({ "logo.png": "not text" });
  await shows(notices, "no file that opdoc reads");
  await shows(preview, "My own words.");
});

test("a corrupt archive says so", async (t) => {
  const { pick, preview, source, notices } = await withWork(t);
  await pick({ "onnx.whl": "PK\x03\x04 and then nothing" });
  await shows(notices, /Cannot open onnx\.whl.*damaged/);
  await shows(source, "My own words.");
  await shows(preview, "My own words.");
});

for (const [state, script] of Object.entries({
  full: () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  },
  "turned off": () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "indexedDB"])
      Object.defineProperty(window, name, { get });
  },
})) {
  test(`a store that is ${state} says so, and everything else works`, async (t) => {
    const { pick, preview, notices, quickOpen } = await withWork(t, {
      prepare: (context) => context.addInitScript(script),
    });
    await shows(notices, "storage is full or turned off");
    await pick({ "b.cc": schema("Dropped", "Read all the same.") });
    await shows(preview, "Read all the same.");
    await quickOpen("Mine");
    await shows(preview, "My own words.");
  });
}

test("an endless loop ends with a message", async (t) => {
  const { paste, preview, problems } = await site.visit(t);
  await paste(
    `void Spin(OpSchema& s) { while (true) {} }\n${schema("Stuck", "The rest.", 1, ".FillUsing(Spin)")}`,
  );
  await shows(problems, /limit|steps/);
  await shows(preview, "Unresolved");
});

test("markup in a stranger's docs and lesson runs nothing and loads nothing", async (t) => {
  const markup = `Before <script>ran = 1</script><img src="https://elsewhere.test/a.png" onerror="ran = 1">
![b](https://elsewhere.test/b.png) <a id="opdoc" href="javascript:ran = 1">click</a> <iframe src="//elsewhere.test"></iframe>
$\\href{javascript:ran=1}{x} \\includegraphics{https://elsewhere.test/c.png}$ after`;
  const text = JSON.stringify(markup);
  const lesson = `version = 1\ntitle = "<img src=x>"\nsummary = ""\nfiles = []\n[[steps]]\ntask = ${text}\nhint = ${text}\nchecks = []`;
  const link = linkOf({ lesson, project: { originals: { "a.cc": schema("Theirs", markup) } } });
  const { page, preview } = await site.visit(t, link);
  for (const region of [preview, page.getByRole("region", { name: "Lesson" })]) {
    await shows(region, /Before.*after/s);
    await region.getByText("click").first().click();
  }
  await page.waitForLoadState("networkidle");
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.equal(await page.locator("#opdoc").count(), 1);
  assert.equal(await page.locator("img[src], iframe").count(), 0);
});
