// Runs a job on a folder in each place where opdoc runs. A host returns all that opdoc said, and throws if
// it crashed, hung or took more than 1 GiB.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { folderWith } from "../hosting.mjs";
import { launch, serve } from "../support.mjs";

const MEMORY = 1 << 30;
const TIMEOUT = Number(process.env.OPDOC_TIMEOUT ?? 60_000);

const compare = { old: { source: { path: "old" } }, new: { source: { path: "new" } } };

/** Each job as commands and as queries. `pasted` are the queries that the small engine gets for one file. */
const JOBS = {
  schemas: {
    commands: ["render $ --format html", "lint $"],
    queries: { render: { format: "html" }, problems: { limit: 1000 } },
    pasted: { previewOperator: {}, problems: { limit: 1000 } },
  },
  render: { commands: ["render $"], queries: { render: { main_only: true } } },
  page: { commands: ["render $ --format html"], queries: { render: { format: "html" } } },
  migrate: { commands: ["migrate $ --api-defs defs"], queries: { migrate: {} } },
  diff: { commands: ["diff old new --format markdown"], queries: { compare, printComparison: {} } },
  coverage: { commands: ["coverage $ --format json"], queries: { coverage: {} } },
  decorators: { commands: ["decorators m.py"], queries: { convertDecorators: { path: "m.py" } } },
  rst: { commands: ["preview index.rst"], queries: { previewPage: { path: "index.rst" } } },
  myst: { commands: ["preview index.md"], queries: { previewPage: { path: "index.md" } } },
  html: { commands: ["render $ --format html"], queries: { previewOperator: {} } },
};

function run(program, args, cwd) {
  const options = { cwd, timeout: TIMEOUT, killSignal: "SIGKILL", maxBuffer: 500 << 20 };
  return new Promise((ended, failed) =>
    execFile(program, args, options, (error, stdout, stderr) => {
      if (!error || [1, 2].includes(error.code)) return ended({ stdout, stderr });
      const how = error.killed ? "did not end in time" : `ended with ${error.signal ?? error.code}`;
      failed(new Error(`${args.join(" ")} ${how}: ${stderr.slice(-400)}`));
    }),
  );
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());

/** `cap` is the resource that prlimit caps. */
export const commandLine = (cap) => async (folder, jobs) => {
  const binary = resolve(process.env.OPDOC_BIN ?? "target/release/opdoc");
  const capped = process.platform === "linux" ? ["prlimit", `--${cap}=${MEMORY}`, binary] : [binary];
  const path = readdirSync(folder).find((name) => /\.(zip|tgz)$/.test(name)) ?? ".";
  let said = "";
  for (const command of jobs.flatMap((job) => JOBS[job].commands)) {
    const args = [...capped.slice(1), ...command.replace("$", path).split(" ")];
    const { stdout, stderr } = await run(capped[0], args, folder);
    said += stderr + stdout;
  }
  return said;
};

const queriesOf = (jobs, kind) => jobs.flatMap((job) => Object.entries(JOBS[job][kind] ?? {}));

function checked({ said, memory }) {
  assert.ok(memory <= MEMORY, `the engine grew to ${memory >> 20} MiB`);
  return said;
}

/** The packed package's engine, in a process of its own. */
export function nodePackage() {
  assert.ok(process.env.OPDOC_PACKAGE, "set OPDOC_PACKAGE to the tarball of `cargo xtask npm`");
  const unpacked = folderWith();
  execFileSync("tar", ["xzf", resolve(process.env.OPDOC_PACKAGE), "-C", unpacked]);
  const script = fileURLToPath(new URL("in-node.mjs", import.meta.url));
  return async (folder, jobs) => {
    const job = JSON.stringify({ paths: filesIn(folder), queries: queriesOf(jobs, "queries") });
    const { stdout, stderr } = await run(process.execPath, [script, join(unpacked, "package"), job], folder);
    assert.ok(stdout, stderr.slice(0, 600));
    return checked(JSON.parse(stdout));
  };
}

/** The site's worker with each of its engines. Its stack is smaller than that of Node.js. */
export async function chromiumWorkers() {
  const everyone = { "access-control-allow-origin": "*" };
  const [site, scripts] = [
    await serve(),
    await serve(fileURLToPath(new URL(".", import.meta.url)), everyone),
  ];
  const browser = await launch();
  const page = await browser.newPage();
  await page.goto(`${site.url}icon.svg`);

  const host = (engine, kind) => async (folder, jobs) => {
    const job = { paths: filesIn(folder), queries: queriesOf(jobs, kind) };
    if (kind === "pasted" && (job.queries.length === 0 || job.paths.join() !== "a.cc")) return undefined;
    const inputs = await serve(folder, everyone);
    const setup = {
      engine: site.url + engine,
      inputs: inputs.url,
      timeout: TIMEOUT,
      isPasted: kind === "pasted",
    };
    const ask = async ([script, ...args]) => (await import(script)).inWorker(...args);
    return checked(await page.evaluate(ask, [`${scripts.url}in-page.mjs`, job, setup]).finally(inputs.close));
  };
  const close = () => Promise.all([browser.close(), site.close(), scripts.close()]);
  return { full: host("engine-full", "queries"), small: host("engine-small", "pasted"), close };
}
