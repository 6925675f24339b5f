// Past each limit, opdoc ends, names the limit and stays within 1 GiB: on the command line, in Node.js and in
// Chromium. `--test-name-pattern` picks cases.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { folderWith } from "./hosting.mjs";
import { CASES } from "./limits/cases/all.mjs";
import { chromiumWorkers, commandLine, nodePackage } from "./limits/hosts.mjs";

describe("limits", { concurrency: 2 }, () => {
  let hosts, workers;
  before(async () => {
    workers = await chromiumWorkers();
    hosts = {
      "capped address space": commandLine("as"),
      "capped data": commandLine("data"),
      "Node.js": nodePackage(),
      "the full engine in Chromium": workers.full,
      "the small engine in Chromium": workers.small,
    };
  });
  after(() => workers?.close());

  for (const { name, files, jobs, says, isWithin } of CASES) {
    test(name, async (t) => {
      const folder = folderWith(files());
      t.after(() => rmSync(folder, { recursive: true }));
      const faults = [];
      for (const [host, run] of Object.entries(hosts)) {
        const said = await run(folder, jobs).catch((error) => void faults.push(`${host}: ${error.message}`));
        if (said === undefined) continue;
        if (!says.test(said)) faults.push(`${host} does not say ${says}: ${said.slice(0, 400)}`);
        const refusal = isWithin && said.match(/limit of.{0,40}/);
        if (refusal) faults.push(`${host} refuses it: ${refusal[0]}`);
      }
      assert.equal(faults.join("\n"), "");
    });
  }

  test("size: 200,001 files in a folder", async () => {
    const folder = folderWith({ "a.cc": "" });
    for (let nth = 0; nth < 200_000; nth++) writeFileSync(`${folder}/${nth}.cc`, "");
    assert.match(await commandLine("as")(folder, ["render"]), /limit of 200000 files/);
  });
});
