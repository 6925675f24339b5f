// The <opdoc-playground> element, in pages of another origin than its files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { EXAMPLE_HOST, examples, folderWith, newTab, schema } from "./hosting.mjs";
import { DIST, lacks, landmarks, launch, playground, serve, shows } from "./support.mjs";

let site;
let browser;
before(async () => {
  [site, browser] = await Promise.all([serve(DIST, { "access-control-allow-origin": "*" }), launch()]);
});
after(() => Promise.all([site?.close(), browser?.close()]));

const file = (name, text) => `<script type="text/plain" data-file="${name}">${text}</script>`;
const widget = (content, attributes = "") => `<opdoc-playground ${attributes}>${content}</opdoc-playground>`;
const HALVE = file("halve.cc", schema("Halve", "Divides by two."));

/** Opens `body` in a page of its own origin, beside `files`. */
async function host(t, body, { files, headers, script = true, prepare } = {}) {
  const loader = script ? `<script type="module" src="${site.url}widget.js"></script>` : "";
  const head = `<!doctype html><title>Host</title><link rel="icon" href="data:,">${loader}`;
  const server = await serve(folderWith({ "index.html": head + body, ...files }), headers);
  t.after(server.close);
  const { page, faults } = await newTab(t, browser);
  await prepare?.(page);
  await page.goto(server.url);
  const nth = (index) => {
    const element = page.locator("opdoc-playground").nth(index);
    return { element, notices: element.locator(".notices"), ...landmarks(element) };
  };
  return { page, faults, first: nth(0), second: nth(1) };
}

async function replaceSource({ source }, text) {
  await source.press("ControlOrMeta+a");
  await source.page().keyboard.insertText(text);
}

test("the manual's snippet works from another origin under the manual's policy", async (t) => {
  const [policy] = examples("embedding.md", "csp");
  const headers = {
    "content-security-policy": policy
      .replaceAll(EXAMPLE_HOST, new URL(site.url).origin)
      .replaceAll("\n", " "),
  };
  const snippet = examples("embedding.md", "html")[0].replace(`${EXAMPLE_HOST}/opdoc/`, site.url);
  const { first, faults } = await host(t, snippet, { headers, script: false });
  await shows(first.preview, "Divides each element by two.");
  assert.equal((await first.element.boundingBox()).height, 420);

  await replaceSource(first, schema("Halve", "Gives $$\\\\frac{x}{2}$$\\n\\n|a|b|\\n|-:|-|\\n|1|2|"));
  await first.preview.locator("math mfrac").waitFor();
  await replaceSource(first, "Title\n=====\n\n.. function:: halve(x)\n\n   From the *full* engine.\n");
  await shows(first.preview, "From the full engine.");
  assert.deepEqual(faults, []);
});

test("widgets load when they come into view, share one engine, and keep their own files", async (t) => {
  const double = file("halve.cc", schema("Double", "Multiplies by two."));
  site.requests.length = 0;
  const body = `<div style="height: 3000px"></div>${widget(HALVE)}${widget(double)}`;
  const { page, first, second, faults } = await host(t, body);
  await page.waitForLoadState("networkidle");
  assert.deepEqual(site.requests, ["widget.js"]);
  const heightBefore = await page.evaluate(() => document.body.scrollHeight);

  await first.element.scrollIntoViewIfNeeded();
  await shows(first.preview, "Divides by two.");
  await second.element.scrollIntoViewIfNeeded();
  await shows(second.preview, "Multiplies by two.");
  await replaceSource(first, schema("Halve", "Was edited."));
  await shows(first.preview, "Was edited.");
  await lacks(second.preview, "Was edited.");

  assert.equal(page.workers().length, 1);
  assert.equal(await page.evaluate(() => document.body.scrollHeight), heightBefore);
  assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
  assert.equal(await page.evaluate(() => localStorage.length + location.hash.length), 0);
  assert.deepEqual(faults, []);
});

test("a widget below the fold neither scrolls the page nor takes the focus", async (t) => {
  const long = file("halve.cc", `${"//\n".repeat(200)}${schema("Halve", "Divides by two.")}`);
  const { page, first } = await host(t, `<input autofocus><div style="height: 700px"></div>${widget(long)}`);
  await shows(first.preview, "Divides by two.");
  assert.deepEqual(await page.evaluate(() => [scrollY, document.activeElement.tagName]), [0, "INPUT"]);
});

test("styles and keys cross in neither direction", async (t) => {
  const body = `
    <style>html { font-size: 40px } * { color: red !important; letter-spacing: 9px; text-transform: uppercase }</style>
    <button class="tab quiet">Host</button>${widget(HALVE)}
    <script>let keys = 0; addEventListener("keydown", () => keys++)</script>`;
  const look = (element) => {
    const { color, letterSpacing, textTransform, fontSize, padding } = getComputedStyle(element);
    return { color, letterSpacing, textTransform, fontSize, padding };
  };
  const looks = async ({ page, first }) => ({
    outside: await page.getByRole("button", { name: "Host" }).evaluate(look),
    inside: first && (await first.preview.getByText("Divides by two.").evaluate(look)),
  });
  const styled = await host(t, body);
  const plain = await host(t, `<button>Host</button>${widget(HALVE)}`);
  const without = await host(t, body, { script: false });
  assert.deepEqual(await looks(styled), {
    inside: (await looks(plain)).inside,
    outside: (await looks({ page: without.page })).outside,
  });
  await styled.first.source.pressSequentially("/s?");
  assert.equal(await styled.page.evaluate("keys"), 0);
});

test("attributes set the view, theme, height and lock; theme and height can change later", async (t) => {
  const { first } = await host(t, widget(HALVE, 'view="markdown" theme="dark" height="20em" read-only'));
  await shows(first.preview, "**Halve**");
  const text = await first.source.innerText();
  await first.source.pressSequentially("typed");
  assert.equal(await first.source.innerText(), text);

  const scheme = () => first.preview.evaluate((it) => getComputedStyle(it).colorScheme);
  assert.equal(await scheme(), "dark");
  await first.element.evaluate((it) => {
    it.setAttribute("theme", "light");
    it.setAttribute("height", "333");
  });
  await first.element.locator('[data-theme="light"]').waitFor();
  assert.equal(await scheme(), "light");
  assert.equal((await first.element.boundingBox()).height, 333);
});

test("on a phone, the source and the start of the docs are in view together", async (t) => {
  const prepare = (page) => page.setViewportSize({ width: 375, height: 667 });
  const { first } = await host(t, widget(HALVE), { prepare });
  await shows(first.problems, "Nothing to report");
  const parts = [
    first.element,
    first.element.locator(".cm-editor"),
    first.preview.getByText("Divides by two."),
  ];
  const [whole, editor, words] = await Promise.all(parts.map((it) => it.boundingBox()));
  assert.ok(editor.height >= 180 && words.y + words.height < whole.y + whole.height && whole.height < 667);
});

test("attributes that make no sense fall back to the defaults", async (t) => {
  const { first, faults } = await host(t, widget(HALVE, 'view="nothing" theme="mauve" height="tall"'));
  await shows(first.preview, "Divides by two.");
  assert.equal((await first.element.boundingBox()).height, 480);
  assert.deepEqual(faults, []);
});

test("inline text loses the page's indentation and its escapes", async (t) => {
  const indented = "\n    // <\\/script> <\\!-- <\\\\/script\n      // deeper\n\n    // 終\n  ";
  const { first } = await host(t, widget(file("a.cc", indented)));
  await shows(first.source, "終");
  const lines = await first.source.locator(".cm-line").allTextContents();
  assert.deepEqual(lines, ["// </script> <!-- <\\/script", "  // deeper", "", "// 終", ""]);
});

test("files come by src, as people save them", async (t) => {
  const utf16 = Buffer.from(`\ufeff${schema("Halve", "Teilt größere Werte.")}\r\n`, "utf16le");
  const files = {
    "two words.cc": utf16,
    "samples/api.txt": ".. autofunction:: gauge.read\n",
    "samples/gauge.txt": 'def read():\n    "Reads."\n\ndef reset():\n    "Resets."\n',
  };
  const body = widget("", 'src="two%20words.cc?v=1" height="300"') + examples("embedding.md", "html")[1];
  const { first, second } = await host(t, body, { files });
  await shows(first.preview, "Teilt größere Werte.");
  await shows(second.coverage, "gauge.reset");
});

test("a src or a lesson that fails is named, and the other files open", async (t) => {
  const attributes = 'src="gone.cc index.html" lesson="lessons/gone.toml"';
  const { first } = await host(t, widget(HALVE, attributes));
  await shows(first.notices, "Could not load gone.cc: the server answered 404.");
  await shows(first.notices, "Could not load index.html: it is a web page.");
  await shows(first.notices, "Could not load lessons/gone.toml");
  await shows(first.preview, "Divides by two.");
});

test("a corrupt archive is named, and the inline file stays", async (t) => {
  const { first } = await host(t, widget(HALVE, 'src="broken.zip"'), {
    files: { "broken.zip": "PK nonsense" },
  });
  await shows(first.notices, "broken.zip");
  await shows(first.source, "Divides by two.");
});

test("a lesson comes by name or by address", async (t) => {
  const lesson = readFileSync("www/library/new-operator.toml", "utf8");
  const files = { "own.toml": lesson.replace(/^title = .*/m, 'title = "Our own lesson"') };
  const body = widget("", 'lesson="new-operator"') + widget("", 'lesson="own.toml"');
  const { first, second } = await host(t, body, { files });
  await shows(first.element.locator(".opdoc"), lesson.match(/^title = "(.*)"/m)[1]);
  await shows(second.element.locator(".opdoc"), "Our own lesson");
});

test("if the playground cannot load, the widget says so and shows its text", async (t) => {
  const prepare = (page) => page.route("**/*.wasm", (route) => route.abort());
  const { first } = await host(t, widget(HALVE), { prepare });
  await shows(first.element.getByRole("alert"), /could not be loaded.*Divides by two/s);
});

test("a widget that is moved keeps what was typed, and one that is put back starts again", async (t) => {
  const { page, first, faults } = await host(t, `<main></main>${widget(HALVE)}`);
  await shows(first.preview, "Divides by two.");
  await replaceSource(first, schema("Halve", "Was edited."));
  await first.element.evaluate((it) => document.querySelector("main").append(it));
  await page.waitForTimeout(50);
  await shows(first.preview, "Was edited.");

  await first.element.evaluate(async (it) => {
    it.remove();
    await new Promise((resolve) => setTimeout(resolve, 50));
    document.body.append(it);
  });
  await shows(first.preview, "Divides by two.");
  assert.deepEqual(faults, []);
});

test("its link opens the edited content in the playground, and in an iframe", async (t) => {
  const { page, first } = await host(t, widget(HALVE));
  await shows(first.preview, "Divides by two.");
  await replaceSource(first, schema("Halve", "Was edited."));
  await shows(first.preview, "Was edited.");
  const [opened] = await Promise.all([
    page.context().waitForEvent("page"),
    first.element.getByRole("link", { name: "Open in playground" }).click(),
  ]);
  await shows(playground(opened).preview, "Was edited.");

  const link = await first.element.getByRole("link", { name: "Open in playground" }).getAttribute("href");
  const frame = examples("embedding.md", "html")[2].replace(`${EXAMPLE_HOST}/opdoc/#LINK`, link);
  const framed = await host(t, frame, { script: false });
  const inside = landmarks(framed.page.frameLocator("iframe"));
  await shows(inside.preview, "Was edited.");
  await replaceSource(inside, schema("Halve", "Edited in a frame."));
  await shows(inside.preview, "Edited in a frame.");
  assert.deepEqual(framed.faults, []);
});

test("the snippet of the playground's Embed button gives back the same text", async (t) => {
  const text = `  // </script> <!-- <\\/script\n  ${schema("Halve", "Went round.")}`;
  const { page } = await newTab(t, browser);
  await page.goto(site.url);
  const app = playground(page);
  await app.paste(text);
  await shows(app.preview, "Went round.");
  await app.button("Embed").click();
  const { first } = await host(t, await app.dialog.getByLabel("Snippet").inputValue(), { script: false });
  await shows(first.preview, "Went round.");
  assert.equal((await first.source.locator(".cm-line").allTextContents()).join("\n"), text);
});
