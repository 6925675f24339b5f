import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { shows, useSite } from "./support.mjs";

const site = useSite();
const library = new URL("../../www/library/", import.meta.url);

/** What each example is there to show, and where. */
const EXAMPLES = {
  apidef: ["preview", "moving_average([2, 4, 6], window=2)"],
  caffe2: ["preview", /ceiling.*CUDA|CUDA.*ceiling/s],
  compare: ["preview", "breaking"],
  decorators: ["preview", /to_graph\s*dropped/],
  lint: ["problems", "unreplaced-placeholder"],
  migration: ["preview", "api_def_CubeRoot.pbtxt"],
  onnx: ["preview", "running maximum"],
  "sphinx-coverage": ["coverage", /tides\.next_low.*tides\.next_high_tide/s],
  "sphinx-page": ["preview", "From the pivot"],
  tensorflow: ["preview", /window.*How many values/s],
};

for (const file of readdirSync(library).filter((name) => name.endsWith(".toml"))) {
  const name = file.replace(".toml", "");
  const text = readFileSync(new URL(file, library), "utf8");
  const steps = text.match(/^\[\[steps\]\]/gm)?.length ?? 0;

  if (steps === 0) {
    test(`the example ${name} shows its point`, async (t) => {
      const playground = await site.visit(t, `#open=${name}`);
      const [region, expected] = EXAMPLES[name];
      await shows(playground[region], expected);
      if (region === "preview") await shows(playground.problems, "Nothing to report");
    });
    continue;
  }

  test(`the lesson ${name} can be finished, and that is kept`, async (t) => {
    const { page, button, dialog, problems } = await site.visit(t);
    const card = button(new RegExp(text.match(/^title = "(.*)"/m)[1]), dialog);
    await button("Learn").click();
    await card.click();
    const lesson = page.getByRole("region", { name: "Lesson" });
    for (let step = 1; step <= steps; step++) {
      await shows(lesson, `Step ${step} of ${steps}`);
      await problems.locator(".scroller > *").first().waitFor();
      // It is disabled once the step's checks hold, so this also shows that they did not hold too soon.
      await button("Show me").click();
      await button(step === steps ? "Finish" : "Next step").click();
      await page.reload();
    }
    await shows(lesson, "In the real project");
    await button("More lessons").click();
    await shows(card, "Finished");
  });
}

test("a step is checked against the learner's own words", async (t) => {
  const { page, source, button } = await site.visit(t, "#open=new-operator");
  await source.getByText("OpSchema()").click();
  await page.keyboard.press("End");
  await page.keyboard.insertText('.SetDoc("x to the second power")');
  await shows(page.getByRole("region", { name: "Preview" }), "second power");
  assert.ok(await button("Next step").isDisabled());
  await page.keyboard.insertText('.SetDoc("x to the third power")');
  await button("Next step").click();
  await shows(page.getByRole("region", { name: "Lesson" }), "Step 2 of 3");
});
