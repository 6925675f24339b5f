// The download budgets. They hold for the optimised build, which is the one that `cargo xtask test` makes.

import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { test } from "node:test";
import { brotliBytes, firstVisit } from "./downloads.mjs";
import { DIST, launch } from "./support.mjs";

test("at most 1 MB is loaded before the first preview", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const { files } = await firstVisit(browser);
  assert.ok(files.includes("engine-small_bg.wasm"), `the engine is not among ${files}`);
  const bytes = await brotliBytes(files);
  assert.ok(bytes <= 1_000_000, `${bytes} bytes in Brotli: ${files}`);
});

test("the whole site is at most 2.5 MB", async () => {
  const bytes = await brotliBytes(await readdir(DIST));
  assert.ok(bytes <= 2_500_000, `${bytes} bytes in Brotli`);
});
