// What the page's Rust code imports. `src/bridge.rs` declares the same names.

export { del as deleteStored, get as getStored, keys as storedKeys, set as setStored } from "idb-keyval";
export { Editor } from "../bridge/editor.ts";
export { droppedEntries, pickedEntries } from "../bridge/entries.ts";
export { clickedLine, clickedLink, Prose } from "../bridge/prose.ts";

// Assets are named by literal URLs, which is how a user's bundler finds them.
const ENGINES = {
  small: [new URL("./engine-small.js", import.meta.url), new URL("./engine-small_bg.wasm", import.meta.url)],
  full: [new URL("./engine-full.js", import.meta.url), new URL("./engine-full_bg.wasm", import.meta.url)],
};

/** Starts a worker, and has it load the engine with Python or the one without. */
export function startWorker(full: boolean): Worker {
  const script = new URL("./worker.js", import.meta.url);
  // A worker must come from the page's origin, so a widget from elsewhere starts it through a blob.
  const importer = (): Blob => new Blob([`import ${JSON.stringify(script)};`], { type: "text/javascript" });
  const url = script.origin === origin ? script : URL.createObjectURL(importer());
  const worker = new Worker(url, { type: "module", name: "opdoc" });
  worker.postMessage({ load: ENGINES[full ? "full" : "small"].map(String) });
  return worker;
}

/** The folder that the site is served from. */
export function siteUrl(): string {
  return import.meta.url.replace(/[^/]*$/, "");
}

export function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}

export function measure(name: string, start: number): void {
  // The browser keeps every entry, and there is one for each keystroke.
  if (performance.getEntriesByName(name).length >= 2000) performance.clearMeasures(name);
  performance.measure(name, { start });
}
