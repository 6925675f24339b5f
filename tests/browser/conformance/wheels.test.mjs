// Real wheels in the page. `cargo xtask conformance` downloads them and sets the environment.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { lacks, shows, useSite } from "../support.mjs";

const site = useSite();
const { OPDOC_BIN, OPDOC_CORPUS, OPDOC_ONNX_WHEEL, OPDOC_TORCH_WHEEL } = process.env;

test("the onnx 1.22.0 wheel is listed, edited and downloaded", async (t) => {
  const { page, drop, preview, source, quickOpen, button, download } = await site.visit(t);
  await shows(preview, "Ramp");
  await drop(OPDOC_ONNX_WHEEL);
  await shows(preview, "Absolute takes one input");
  assert.equal(await page.getByRole("navigation", { name: "Operators" }).getByRole("listitem").count(), 226);

  await button("Download").click();
  const { bytes } = await download(button("Operators.md"));
  assert.ok(bytes.equals(execFileSync(OPDOC_BIN, ["render", OPDOC_ONNX_WHEEL], { maxBuffer: 1 << 26 })));
  await page.keyboard.press("Escape");

  await quickOpen("Relu");
  await preview.getByText("Relu takes one input").click({ position: { x: 10, y: 10 } });
  await shows(source, "Relu takes one input");
  await page.keyboard.type("Edited ");
  await shows(preview, "Edited Relu takes one input");
});

const hasNoCorpus = !OPDOC_CORPUS && "it needs the corpus";

test("with the torch 1.1.0 wheel, a removed entry and an invented one show up", {
  skip: hasNoCorpus,
}, async (t) => {
  const { drop, paste, preview, source, coverage } = await site.visit(t);
  const pages = ["torch.rst", "tensors.rst"].map((name) => join(OPDOC_CORPUS, "pytorch", name));
  await shows(preview, "Ramp");
  await drop(...pages, OPDOC_TORCH_WHEEL);
  await shows(source, "automodule:: torch");
  await shows(coverage, "%");
  await lacks(coverage, /torch\.cumsum\b/);
  await paste(
    readFileSync(pages[0], "utf8").replace("autofunction:: cumsum", "autofunction:: invented_here"),
  );
  await shows(coverage, "torch.invented_here");
  await shows(coverage, /torch\.cumsum\b/);
});
