// Loads the WebAssembly engine, and turns its failures into exceptions.

import init, { Workspace as Engine } from "../site/engine-full.js";
import type { Place } from "./types.ts";

export type { Engine };

/** The engine could not answer at all: a corrupt archive, a mistyped setting, nothing that opdoc reads. */
export class OpdocError extends Error {
  override readonly name = "OpdocError";
  readonly place: Place | null;

  constructor(message: string, place: Place | null = null) {
    super(place ? `${place.file}:${place.line}: ${message}` : message);
    this.place = place;
  }
}

let loading: Promise<unknown> | undefined;

async function load(): Promise<unknown> {
  const url = new URL("../site/engine-full_bg.wasm", import.meta.url);
  // Node.js cannot fetch a file, and an import of node:fs would break browsers' bundlers.
  const fs = url.protocol === "file:" ? globalThis.process?.getBuiltinModule("node:fs/promises") : undefined;
  return init({ module_or_path: fs ? await fs.readFile(url) : url });
}

export async function newEngine(): Promise<Engine> {
  loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  await loading;
  return new Engine();
}

export function ask<Answer>(engine: Engine, name: string, query: object): Answer {
  try {
    return engine.ask(name, query) as Answer;
  } catch (thrown) {
    if (thrown instanceof Error) throw thrown;
    const failure = thrown as { message: string; place: Place | null };
    throw new OpdocError(failure.message, failure.place);
  }
}
