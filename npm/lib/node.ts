// Reads files from disk for the functions of the main module.

import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { ask, type Engine, newEngine } from "./engine.ts";

/** A file, an archive, or a folder without what opdoc never reads (.git, build output, binaries). */
export async function readFiles(path: string): Promise<Record<string, Uint8Array>> {
  if (!(await stat(path)).isDirectory()) return { [basename(path)]: await readFile(path) };
  const engine = await newEngine();
  try {
    const files: [string, Uint8Array][] = [];
    for await (const file of walk(engine, path, "")) files.push([file, await readFile(join(path, file))]);
    return Object.fromEntries(files);
  } finally {
    engine.free();
  }
}

async function* walk(engine: Engine, top: string, folder: string): AsyncGenerator<string> {
  const entries = await readdir(join(top, folder), { withFileTypes: true });
  const paths = entries.map((entry) => folder + entry.name + (entry.isDirectory() ? "/" : ""));
  const isWanted = ask<boolean[]>(engine, "worthReading", { paths });
  for (const [index, path] of paths.entries()) {
    if (!isWanted[index]) continue;
    if (path.endsWith("/")) yield* walk(engine, top, path);
    // Links to files count. Links to folders could loop.
    else if ((await stat(join(top, path)).catch(() => undefined))?.isFile()) yield path;
  }
}
