// By screen reader, by keyboard and on a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { shows, useSite } from "./support.mjs";

const site = useSite();
const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

/** Goes through every view and dialog, calling `check` with its name once it is drawn. */
async function everywhere({ page, view, button, dialog, ...regions }, check) {
  for (const [example, tab, region, text] of [
    ["lint", "Preview", "problems", "accidental-html"],
    ["onnx", "Markdown", "preview", "<dl>"],
    ["onnx", "Coverage", "coverage", / of \d/],
    ["compare", "Compare", "preview", "breaking"],
    ["migration", "Migration", "preview", "new file"],
    ["decorators", "Decorators", "preview", "dropped on"],
    ["sphinx-coverage", "Coverage", "coverage", "Stale"],
    ["sphinx-page", "Preview", "preview", "From the pivot"],
    ["fix-lint", "Preview", "problems", "unreplaced-placeholder"],
  ]) {
    await page.goto("about:blank");
    await page.goto(`${site.url}#open=${example}`);
    await regions.source.waitFor();
    await view(tab);
    await shows(regions[region], text);
    await check(`${example}, ${tab}`);
  }
  for (const [opener, text] of [
    ["Learn", "Decorator conversion"],
    ["Open", "Recent work"],
    ["Download", "Operators.md"],
    ["Share", "Copy the link"],
    ["Embed", "Copy the snippet"],
    ["New file", "Create"],
  ]) {
    await button(opener).click();
    await shows(dialog, text);
    await check(opener);
    await page.keyboard.press("Escape");
  }
  await regions.source.press("ControlOrMeta+p");
  await shows(dialog, "defs.cc");
  await check("Quick open");
}

async function assertNoSeriousViolation(page, where) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const found = serious.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  assert.deepEqual(found, [], where);
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds nothing serious in any view, ${colorScheme}`, async (t) => {
    const playground = await site.visit(t, "", { colorScheme });
    await everywhere(playground, (where) => assertNoSeriousViolation(playground.page, where));
  });
}

test("at 375 pixels, every control of every view is within the screen", async (t) => {
  const playground = await site.visit(t, "", PHONE);
  await everywhere(playground, async (where) => {
    const outside = await playground.page.evaluate(() =>
      [...document.querySelectorAll("button:not(.tab), select, input, section, dialog, .cm-editor")]
        .filter((element) => element.getBoundingClientRect().right > 375.5)
        .map((element) => element.outerHTML.slice(0, 120)),
    );
    assert.deepEqual(outside, [], where);
  });
});

test("on a phone, the drawer leads to an operator", async (t) => {
  const { page, button, preview } = await site.visit(t, "#open=onnx", PHONE);
  await shows(preview, "running maximum");
  await assertNoSeriousViolation(page, "phone");
  await button("Files and operators").tap();
  await button("RunningMean").tap();
  await shows(preview, "running mean");
  assert.ok(await page.getByRole("navigation", { name: "Operators" }).isHidden());
});

test("the keyboard alone reaches an operator, the editor and the size of a pane", async (t) => {
  const { page, source, preview, button } = await site.visit(t, "#open=onnx");
  await shows(preview, "running maximum");
  const tabTo = async (locator) => {
    for (let presses = 0; !(await locator.evaluate((it) => it === document.activeElement)); presses++) {
      assert.ok(presses < 25, `Tab never reaches ${locator}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo(button("RunningMax"));
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await shows(preview, "running mean");
  await tabTo(source);
  await tabTo(page.getByRole("separator", { name: /source pane/ }));
  const { width } = await preview.boundingBox();
  await page.keyboard.press("ArrowLeft");
  assert.ok((await preview.boundingBox()).width > width);
});

test("a splitter is dragged, and its place is kept", async (t) => {
  const { page, preview } = await site.visit(t);
  await page.getByRole("separator", { name: /source pane/ }).hover();
  await page.mouse.down();
  await page.mouse.move(500, 300);
  await page.mouse.up();
  await page.reload();
  await shows(preview, "Ramp");
  assert.ok(Math.abs((await preview.boundingBox()).x - 500) < 12);
});
