import { test } from "node:test";
import { schema } from "./samples.mjs";
import { lacks, shows, useSite } from "./support.mjs";

const site = useSite();
const attribute = (value, text = "How steep.") =>
  `\n.Attr("alpha", "${text}", AttributeProto::FLOAT, ${value})`;

test("a lint finding is fixed with a click, which can be undone", async (t) => {
  const { paste, source, preview, problems, button } = await site.visit(t);
  await paste(schema("Tagged", "Takes a Tensor<T> whole."));
  await shows(problems, "accidental-html");
  await button(/^Fix:/, problems).click();
  await shows(preview, "Tensor<T>");
  await lacks(problems, "accidental-html");
  await source.press("ControlOrMeta+z");
  await shows(problems, "accidental-html");
});

test("a lint finding says why its rule exists", async (t) => {
  const { page, paste, problems, dialog, button } = await site.visit(t);
  await paste(schema("Tagged", "Takes a Tensor<T> whole."));
  await button("Why? About accidental-html", problems).click();
  await shows(dialog, /accidental-html.*passes anything shaped like a tag.*This is reported/s);
  await page.keyboard.press("Escape");
  await button(/^Fix:/, problems).click();
  await lacks(problems, "accidental-html");
});

test("the opset picker shows operators as they stood", async (t) => {
  const { page, paste, preview } = await site.visit(t);
  await paste(
    schema("Late", "Came late.", 12) + schema("Early", "Old text.", 3) + schema("Early", "New text.", 9),
  );
  const list = page.getByRole("navigation", { name: "Operators" });
  await list.getByRole("button", { name: "Early" }).click();
  await shows(preview, "New text.");
  await list.getByLabel("Opset").selectOption("Opset 8");
  await shows(preview, "Old text.");
  await lacks(list, /Late(?!st)/);
  await list.getByLabel("Opset").selectOption("Latest opset");
  await shows(preview, "New text.");
});

test("what my edits have changed is one click", async (t) => {
  const { pick, source, paste, preview, button } = await site.visit(t);
  await pick({ "defs.cc": schema("Slope", "A gentle slope.", 1, attribute("1.0f")) });
  await shows(source, "gentle");
  await paste(schema("Slope", "A steep slope.", 1, attribute("2.0f", "")));
  await button("My edits").click();
  await shows(preview.locator("del"), "gentle");
  await shows(preview.locator("ins"), "steep");
  await shows(preview, /default.*breaking.*edited in place/s);
  await shows(preview, /New gaps in the docs.*alpha/s);
});

test("versions, pastes, files and trees are compared", async (t) => {
  const { page, pick, preview, view } = await site.visit(t);
  await pick({
    "new.cc": schema("Slope", "Second words.", 2) + schema("Slope", "First words.", 1),
    "other.cc": schema("Elsewhere", "Text."),
  });
  await shows(preview, "Second words.");
  await view("Compare");
  await shows(preview.locator("del"), "First");
  const compare = (what) => preview.getByLabel("What to compare").selectOption(what);
  await compare("Two files");
  await shows(preview, /Slope\s*added.*Elsewhere\s*removed/s);
  await compare("A pasted schema");
  await preview.getByLabel("Older schema").fill(schema("Pasted", "Text."));
  await shows(preview, /Pasted\s*removed/);
  await compare("Another tree");
  const buffer = Buffer.from(schema("Gone", "Text."));
  await page.getByLabel("Older files or archive").setInputFiles({ name: "old.cc", mimeType: "", buffer });
  await shows(preview, /Gone\s*removed/);
});

test("coverage says what an operator's docs lack", async (t) => {
  const { paste, coverage, cursorLine, button } = await site.visit(t);
  await paste(schema("Slope", "A slope.", 1, attribute("1.0f", "")));
  await shows(coverage, /Without a description.*alpha/s);
  await button(/example.cc/, coverage.getByRole("listitem").filter({ hasText: "alpha" })).click();
  await shows(cursorLine, "alpha");
});
