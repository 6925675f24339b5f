// What a visit downloads, for the test of the budgets and for the benchmark.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { DIST, serve } from "./support.mjs";

/** The size of these files of the site, each in Brotli at its best quality. */
export async function brotliBytes(names) {
  const size = async (name) => (await promisify(brotliCompress)(await readFile(join(DIST, name)))).length;
  return (await Promise.all(names.map(size))).reduce((sum, bytes) => sum + bytes, 0);
}

/** The files that the page and its worker ask for until the first preview, and how long that takes. */
export async function firstVisit(browser) {
  const [site, page] = await Promise.all([serve(), browser.newPage({ serviceWorkers: "block" })]);
  try {
    await page.goto(site.url);
    const shown = () => performance.getEntriesByName("opdoc:first-preview")[0]?.duration;
    const milliseconds = await (await page.waitForFunction(shown)).jsonValue();
    return { files: [...new Set(site.requests)], milliseconds };
  } finally {
    await Promise.all([page.close(), site.close()]);
  }
}
