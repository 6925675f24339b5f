// Makes one measurement of the page in Chromium, and prints it as JSON.

import { readdir } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { brotliBytes, firstVisit } from "../../tests/browser/downloads.mjs";
import { DIST, launch, playground, serve } from "../../tests/browser/support.mjs";
import { installProbe } from "./probe.ts";

type ViewPlan = { measure: "view"; view: string; input: string; old: string | null; runs: number };
type TypingPlan = {
  measure: "typing";
  view: string;
  input: string;
  file: string;
  after: string;
  keystrokes: number;
  /** The wait between one keystroke's result and the next keystroke. */
  pause: number;
};
type Plan = ViewPlan | TypingPlan | { measure: "downloads" };

const WARM_UP_KEYSTROKES = 20;

const [site, browser] = await Promise.all([serve(), launch()]);

/** The page on its opening example, in a new profile. */
async function newPage(): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1360, height: 820 }, serviceWorkers: "block" });
  page.setDefaultTimeout(60_000);
  await page.addInitScript(installProbe);
  await page.goto(site.url);
  await page.waitForFunction(() => performance.getEntriesByName("opdoc:first-preview").length > 0);
  await page.evaluate(() => probe.idle());
  return page;
}

/** Picks `input` and presses `buttons` once it shows. Gives the times of the pick and of the first preview. */
async function open(page: Page, input: string, buttons: string[] = []): Promise<[number, number]> {
  const choosing = page.waitForEvent("filechooser");
  await page.getByText("Add files").click();
  await page.evaluate(() => probe.idle());
  const shown = await page.evaluateHandle((names) => {
    const at = probe.nextMeasure("opdoc:open-to-preview").then(async (shownAt) => {
      for (const name of names) await probe.press(name);
      return shownAt;
    });
    return { at };
  }, buttons);
  await (await choosing).setFiles(input);
  return shown.evaluate(async ({ at }): Promise<[number, number]> => [probe.actedAt, await at]);
}

async function timeView({ view, input, old }: ViewPlan): Promise<number> {
  const page = await newPage();
  const saved = await page.evaluateHandle(() => ({ at: probe.nextDownload() }));
  const buttons = { Preview: [], Download: ["Download", "All as a zip"] }[view] ?? [view];
  const [pickedAt, shownAt] = await open(page, input, buttons);
  let endedAt = shownAt;
  if (view === "Download") {
    endedAt = await saved.evaluate(({ at }) => at);
  } else if (view !== "Preview") {
    if (old) {
      await page.getByLabel("What to compare").selectOption("Another tree");
      await page.getByLabel("Older files or archive").setInputFiles(old);
    }
    endedAt = await page.evaluate((it) => probe.settled(it), view === "Coverage" ? view : "Preview");
  }
  await page.close();
  return endedAt - pickedAt;
}

/** The size of the engine's memory, and the part in use. Starting a started module returns its exports. */
async function workerBytes(page: Page): Promise<[number, number] | undefined> {
  await page.evaluate(() => probe.idle());
  const engine = JSON.stringify(`${site.url}engine-full.js`);
  const sizes = "[(await it.default()).memory.buffer.byteLength, it.bytesInUse()]";
  return page.workers().at(-1)?.evaluate<[number, number]>(`import(${engine}).then(async (it) => ${sizes})`);
}

async function placeCursor(page: Page, { file, after }: TypingPlan): Promise<void> {
  const app = playground(page);
  await app.quickOpen(file);
  await page.evaluate(() => probe.idle());
  await app.source.click();
  await page.keyboard.press("ControlOrMeta+f");
  await page.getByRole("textbox", { name: "Find" }).pressSequentially(after);
  for (const key of ["Enter", "Escape", "ArrowRight"]) await page.keyboard.press(key);
  await app.cursorLine.filter({ hasText: after }).waitFor();
  await page.evaluate(() => probe.idle());
}

/** Five letters and then five deletions, with other letters each time, so that no text comes back twice. */
function key(index: number): string {
  const word = Math.floor(index / 10);
  return index % 10 < 5 ? String.fromCharCode(97 + (Math.floor(word / 26 ** (index % 2)) % 26)) : "Backspace";
}

async function timeTyping(plan: TypingPlan): Promise<object> {
  const page = await newPage();
  await open(page, plan.input);
  await page.evaluate(() => probe.idle());
  await placeCursor(page, plan);
  const measure = `opdoc:keystroke-to-${plan.view.toLowerCase()}`;
  if (plan.view !== "Preview") await page.evaluate((name) => probe.press(name), plan.view);

  const times: number[] = [];
  let bytesBefore: [number, number] | undefined;
  for (let index = 0; index < WARM_UP_KEYSTROKES + plan.keystrokes; index++) {
    // What the page leaves for a pause in the typing gets its turn too.
    if (index % 100 === WARM_UP_KEYSTROKES) await page.evaluate(() => probe.idle());
    if (index === WARM_UP_KEYSTROKES) bytesBefore = await workerBytes(page);
    const shown = await page.evaluateHandle((name) => ({ at: probe.nextMeasure(name) }), measure);
    await page.keyboard.press(key(index));
    times.push(await shown.evaluate(async ({ at }) => (await at) - probe.actedAt));
    await sleep(plan.pause);
  }
  const sorted = times.slice(WARM_UP_KEYSTROKES).sort((a, b) => a - b);
  const percentile = (share: number): number | undefined => sorted[Math.ceil(share * sorted.length) - 1];
  return {
    keystrokes: sorted.length,
    median: percentile(0.5),
    percentile_95: percentile(0.95),
    bytes_before: bytesBefore,
    bytes_after: await workerBytes(page),
  };
}

async function measureDownloads(): Promise<object> {
  const visits = [await firstVisit(browser), await firstVisit(browser), await firstVisit(browser)];
  const [, middle] = visits.sort((a, b) => a.milliseconds - b.milliseconds);
  return {
    bytes_to_first_preview: await brotliBytes(middle?.files),
    bytes_in_all: await brotliBytes(await readdir(DIST)),
    milliseconds_to_first_preview: middle?.milliseconds,
  };
}

async function measure(plan: Plan): Promise<unknown> {
  if (plan.measure === "downloads") return measureDownloads();
  if (plan.measure === "typing") return timeTyping(plan);
  const times: number[] = [];
  while (times.length < plan.runs) times.push(await timeView(plan));
  return times;
}

try {
  console.log(JSON.stringify(await measure(JSON.parse(process.argv[2] ?? ""))));
} finally {
  await Promise.all([browser.close(), site.close()]);
}
