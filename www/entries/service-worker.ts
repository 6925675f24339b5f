// Serves one whole release from a cache. Files keep their names between releases, so a tab must never get a mix.

/** `cargo xtask dist` writes this at the top of the file: each file's name, with its digest. */
declare const RELEASE: { id: string; files: Record<string, string> };

const worker = self as unknown as ServiceWorkerGlobalScope;
const scope = worker.registration.scope;
// Other sites on this origin have caches too.
const prefix = `opdoc ${scope} `;
let serving = prefix + RELEASE.id;

async function ourCaches(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(prefix));
}

function drop(names: string[]): Promise<unknown> {
  return Promise.all(names.map((name) => caches.delete(name)));
}

async function download(name: string, digest: string): Promise<[string, Response]> {
  // A half-published release fails its digests, and is tried again later. Some hosts add to HTML.
  const integrity = name.endsWith(".html") ? "" : digest;
  const response = await fetch(scope + name, { cache: "no-cache", integrity });
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  // A copy, because a navigation refuses a response that was redirected.
  return [scope + name, new Response(await response.blob(), response)];
}

async function store(): Promise<void> {
  const files = await Promise.all(
    Object.entries(RELEASE.files).map(([name, digest]) => download(name, digest)),
  );
  // The oldest cache is in use. Any other is of a release that was still waiting, and this one replaces it.
  await drop((await ourCaches()).slice(1));
  const cache = await caches.open(serving);
  await Promise.all(files.map(([address, response]) => cache.put(address, response)));
}

async function dropOlderReleases(): Promise<void> {
  const names = await ourCaches();
  await drop(names.slice(0, Math.max(0, names.indexOf(serving))));
}

/** A stored release waits for the last tab to close. A reload of the only tab is as good a moment. */
async function handOverOnReload(request: Request): Promise<void> {
  const { waiting, installing } = worker.registration;
  if (!waiting || installing || request.cache !== "no-cache") return;
  if ((await worker.clients.matchAll({ type: "window" })).length > 1) return;
  serving = (await ourCaches()).at(-1) ?? serving;
  waiting.postMessage("take over");
}

async function respond(request: Request, name: string): Promise<Response> {
  if (request.mode === "navigate") await handOverOnReload(request);
  return (await caches.match(scope + name, { cacheName: serving, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("message", (event) => event.waitUntil(worker.skipWaiting()));
worker.addEventListener("activate", (event) => {
  event.waitUntil(Promise.all([dropOlderReleases(), worker.clients.claim()]));
});
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const name = request.url.slice(scope.length).replace(/[?#].*/, "") || "index.html";
  if (Object.hasOwn(RELEASE.files, name)) event.respondWith(respond(request, name));
});
