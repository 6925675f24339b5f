import assert from "node:assert/strict";
import { test } from "node:test";
import { schema } from "./samples.mjs";
import { lacks, shows, useSite } from "./support.mjs";

const site = useSite();

test("it opens on an example whose preview follows the typing, on the small engine", async (t) => {
  const { page, source, preview, problems } = await site.visit(t);
  await shows(preview, "and then scales it to lie between 0 and 1");
  await shows(problems, "Nothing to report");
  await source.getByText("The tensor to limit.").click();
  await page.keyboard.type("xyz");
  await shows(preview.locator(".followed"), "xyz");
  const timed = await page.evaluate(() => performance.getEntriesByName("opdoc:keystroke-to-preview").length);
  assert.equal(timed, 3);
  assert.ok(!site.requests.includes("engine-full_bg.wasm"));
});

test("math is typeset, and only then is the typesetter loaded", async (t) => {
  const { paste, preview } = await site.visit(t);
  await shows(preview, "Ramp");
  assert.ok(!site.requests.some((name) => name.startsWith("temml")));
  await paste(schema("Half", "It gives $\\frac{x}{2}$."));
  await shows(preview.locator("math mfrac"), "2");
});

test("the kind of a paste is told from its text", async (t) => {
  const { paste, preview } = await site.visit(t);
  const pastes = [
    ['REGISTER_OP("Twice").Input("x: float").Doc("Doubles it.");', /Twice.*Doubles it/s],
    ['op {\n  graph_op_name: "Half"\n  summary: "Halves it."\n}\n', /Half.*Halves it/s],
    ["Kettles\n=======\n\nThey **boil** water.\n", /Kettles\s*They boil water/],
    ['OPERATOR_SCHEMA(Thrice).SetDoc("Triples it.");', /Thrice.*Triples it/s],
    [
      "import functools\n\n@classmethod\n@functools.cache\ndef f(cls):\n    pass\n",
      /dropped on f.*import functools/s,
    ],
    [schema("Again", "Back to ONNX."), "Back to ONNX."],
    ["a shopping list", "opdoc reads C++ operator schemas"],
  ];
  for (const [text, expected] of pastes) {
    await paste(text);
    await shows(preview, expected);
  }
});

test("undo in the editor brings back what a paste replaced", async (t) => {
  const { paste, source, preview, button } = await site.visit(t);
  await paste("Kettles\n=======\n");
  await button("example.rst").first().waitFor();
  await source.press("ControlOrMeta+z");
  await shows(preview, "Ramp limits each element");
});

test("operators are searched, and their versions picked", async (t) => {
  const { page, paste, preview, cursorLine } = await site.visit(t);
  await paste(
    schema("Leaky", "Leaks.") +
      schema("Lea", "Old text.", 3) +
      schema("Lea", "New text.", 9) +
      schema("Abs", "Other."),
  );
  const list = page.getByRole("navigation", { name: "Operators" });
  await shows(list, "Abs");
  await list.getByRole("searchbox").fill("lea");
  await lacks(list, "Abs");
  await list.getByRole("searchbox").press("Enter");
  await shows(preview, "New text.");
  await preview.getByLabel("Version").selectOption("Version 3");
  await shows(preview, "Old text.");
  await shows(cursorLine, "(Lea, 3");
  await preview.getByLabel("Version").selectOption("Version 9");
  await preview.getByRole("link", { name: "3", exact: true }).click();
  await shows(preview, "Old text.");
  assert.equal(page.url(), site.url);
});

test("a click in the preview goes to its literal, past emoji and through a helper", async (t) => {
  const { paste, preview, cursorLine } = await site.visit(t);
  const helper =
    '// 🙂🙂🙂 Größe 漢字\nvoid Fill(OpSchema& s) {\n  s.Attr("k",\n"From the helper.",\n AttributeProto::INT);\n}\n';
  await paste(helper + schema("Far", "First line 🙂\nsecond line", 1, ".FillUsing(Fill)"));
  await preview.getByText("From the helper.").click({ position: { x: 20, y: 8 } });
  await shows(cursorLine, /^"From the helper.",$/);
  const paragraph = preview.getByText("First line");
  await paragraph.click({ position: { x: 150, y: 10 } });
  await shows(cursorLine, /^second line/);
});

test("half-typed source is underlined, and the rest still renders", async (t) => {
  const { page, paste, preview, problems, cursorLine } = await site.visit(t);
  await paste(
    `// 🙂🙂🙂🙂\n${schema("Partly", "Still here.", 1, '\n.Attr("k", nowhere, AttributeProto::INT)')}`,
  );
  await shows(preview, /Unresolved.*Still here/s);
  await shows(page.locator(".cm-lintRange").first(), /^nowhere$/);
  await problems
    .getByRole("button", { name: /nowhere/ })
    .first()
    .click();
  await shows(cursorLine, "nowhere");
});

test("builder calls are completed", async (t) => {
  const { page, paste, source } = await site.visit(t);
  await paste("ONNX_OPERATOR_SET_SCHEMA(New, 1, OpSchema()");
  await page.keyboard.type(".TypeCon");
  await page.getByRole("option", { name: /TypeConstraint/ }).click();
  await shows(source, ".TypeConstraint(");
});

test("the Markdown is copied and downloaded", async (t) => {
  const { page, paste, preview, view, button, download } = await site.visit(t, "", {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await paste(schema("Plain", "Some *words*."));
  await view("Markdown");
  await shows(preview, "Some *words*.");
  await button("Copy").click();
  await button("Copied").waitFor();
  const one = await download(button("Download Plain.md"));
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), String(one.bytes));
  const all = await download(button("Download All operators"));
  assert.equal(all.name, "Operators.md");
  assert.match(String(all.bytes), /^<!--.*## Operator Schemas.*Some \*words\*/s);
});

test("the migration is shown side by side, and downloaded", async (t) => {
  const { paste, preview, view, button, download } = await site.visit(t);
  await paste('REGISTER_OP("Twice")\n    .Input("x: float")\n    .Doc(R"doc(\nDoubles it.\n)doc");\n');
  await view("Migration");
  await shows(preview.locator("td.removed.text").nth(2), "Doubles it.");
  await shows(preview.getByRole("table", { name: /api_def_Twice.pbtxt/ }), 'summary: "Doubles it."');
  const zip = await download(button("Download the files"));
  assert.ok(zip.bytes.includes("api_def_Twice.pbtxt") && zip.bytes.includes("example.cc"));
  assert.match(String((await download(button("Download the patch"))).bytes), /^-Doubles it\.$/m);
});
