// Passes the page's requests to the engine. The messages are those of opdoc-protocol's `wire` module.

type PageRequest =
  | { load: [script: string, wasm: string] }
  | { ask: { workspace: number; name: string; query: unknown } }
  | { close: { workspace: number } };

interface Workspace {
  ask(name: string, query: unknown): unknown;
  free(): void;
}

interface Engine {
  default(options: { module_or_path: Response }): Promise<unknown>;
  Workspace: new () => Workspace;
}

const workspaces = new Map<number, Workspace>();
let engine: Engine;
let handled: Promise<void> = Promise.resolve();

async function handle(request: PageRequest): Promise<void> {
  if ("load" in request) {
    let wasm: Response;
    [engine, wasm] = await Promise.all([import(/* @vite-ignore */ request.load[0]), fetch(request.load[1])]);
    await engine.default({ module_or_path: wasm });
    postMessage("loaded");
  } else if ("close" in request) {
    workspaces.get(request.close.workspace)?.free();
    workspaces.delete(request.close.workspace);
  } else {
    postMessage("started");
    const workspace = workspaces.get(request.ask.workspace) ?? new engine.Workspace();
    workspaces.set(request.ask.workspace, workspace);
    postMessage({ answered: workspace.ask(request.ask.name, request.ask.query) });
  }
}

addEventListener("message", (event: MessageEvent<PageRequest>) => {
  handled = handled
    .then(() => handle(event.data))
    // The engine throws plain objects for its failures, so an Error is a trap.
    .catch((why: unknown) => postMessage(why instanceof Error ? { crashed: why.message } : { failed: why }));
});
