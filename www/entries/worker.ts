// Passes the page's requests to the engine. The messages are those of opdoc-protocol's `wire` module.

type Request =
  | { load: { full: boolean } }
  | { ask: { workspace: number; name: string; query: unknown } }
  | { close: { workspace: number } };

interface Workspace {
  ask(name: string, query: unknown): unknown;
  free(): void;
}

interface Engine {
  default(): Promise<unknown>;
  Workspace: new () => Workspace;
}

const workspaces = new Map<number, Workspace>();
let engine: Engine;
let handled: Promise<void> = Promise.resolve();

async function handle(request: Request): Promise<void> {
  if ("load" in request) {
    engine = await import(new URL(`engine-${request.load.full ? "full" : "small"}.js`, import.meta.url).href);
    await engine.default();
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

addEventListener("message", (event: MessageEvent<Request>) => {
  handled = handled
    .then(() => handle(event.data))
    // The engine throws plain objects for its failures, so an Error is a trap.
    .catch((why: unknown) => postMessage(why instanceof Error ? { crashed: why.message } : { failed: why }));
});
