// Runs in a page of the site, and speaks to a new worker as the playground does.

import { askAll } from "./queries.mjs";

export async function inWorker({ paths, queries }, { engine, inputs, timeout, isPasted }) {
  const files = [];
  for (const path of paths)
    files.push({ path, bytes: new Uint8Array(await (await fetch(inputs + path)).arrayBuffer()) });
  const open = isPasted
    ? ["setText", { path: paths[0], text: new TextDecoder().decode(files[0].bytes) }]
    : ["addFiles", { files }];

  // The site's worker, which also tells the size of its engine's memory with each message.
  const script = `import "${new URL("worker.js", engine)}"; import init from "${engine}.js";
    const post = postMessage;
    self.postMessage = async (event) => post({ event, memory: (await init()).memory.buffer.byteLength });`;
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), {
    type: "module",
  });
  const deadline = AbortSignal.timeout(timeout);
  let memory;
  const send = (request) =>
    new Promise((answered, failed) => {
      deadline.onabort = () => failed(new Error("the worker did not answer in time"));
      worker.onmessage = ({ data }) => {
        const { event } = data;
        memory = data.memory;
        if (event.crashed) failed(new Error(`the engine crashed: ${event.crashed}`));
        else if (event.failed) failed(event.failed);
        else if (event !== "started") answered(event.answered);
      };
      worker.postMessage(request);
    });
  try {
    await send({ load: [`${engine}.js`, `${engine}_bg.wasm`] });
    const said = await askAll(
      (name, query) => send({ ask: { workspace: 0, name, query } }),
      [open, ...queries],
    );
    return { said, memory };
  } finally {
    worker.terminate();
  }
}
