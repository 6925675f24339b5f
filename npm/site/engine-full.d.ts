// The part of wasm-bindgen's output for opdoc-wasm that the library uses.

export default function init(options: { module_or_path: URL | BufferSource }): Promise<unknown>;

export class Workspace {
  ask(name: string, query: unknown): unknown;
  free(): void;
}
