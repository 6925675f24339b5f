// What every browser test needs: a server, a browser, and the page as a user handles it.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join, resolve } from "node:path";
import { after, before } from "node:test";
import { chromium } from "playwright-core";

export const DIST = resolve(process.env.OPDOC_DIST ?? "dist");

/** The site must work below any folder, so no test gets it at the root. */
const SUB_PATH = "/some/sub-path/";
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Serves a folder on a free local port. `requests` gathers the names that were asked for. */
export async function serve(folder = DIST, headers = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = decodeURIComponent(pathname.slice(SUB_PATH.length)).replace(/(^|\/)$/, "$1index.html");
    requests.push(name);
    const isInside = pathname.startsWith(SUB_PATH) && !name.includes("..");
    const body = isInside ? await readFile(join(folder, name)).catch(() => undefined) : undefined;
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(name)] ?? "text/plain",
      ...headers,
    });
    response.end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`, requests, close };
}

export function launch() {
  const folders = process.env.PATH.split(delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((it) => join(it, name)),
  );
  const executablePath = process.env.OPDOC_CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath)
    throw new Error("Chromium is not on PATH. Install it, or set OPDOC_CHROMIUM to its path.");
  return chromium.launch({ executablePath });
}

/** The landmarks within a page or a widget. */
export function landmarks(scope) {
  const region = (name) => scope.getByRole("region", { name, exact: true });
  return {
    source: scope.getByRole("textbox", { name: "Source", exact: true }),
    preview: region("Preview"),
    coverage: region("Coverage"),
    problems: region("Problems"),
  };
}

/** Waits until `locator` holds `text`, and says what it held if it never does. */
export async function shows(locator, text) {
  await explained(locator, locator.filter({ hasText: text }).waitFor());
}

export async function lacks(locator, text) {
  await explained(locator, locator.filter({ hasNotText: text }).waitFor());
}

function explained(locator, waiting) {
  return waiting.catch(async (error) => {
    const held = await locator.innerText({ timeout: 500 }).catch(() => "(it is not there)");
    throw new Error(`${error.message}\nIt holds: ${held.replace(/\s+/g, " ").slice(0, 900)}`);
  });
}

/** The playground in a page, with what users do to it. */
export function playground(page) {
  const parts = landmarks(page);
  const button = (name, scope = page) => scope.getByRole("button", { name, exact: typeof name === "string" });
  return {
    page,
    ...parts,
    dialog: page.getByRole("dialog"),
    notices: page.locator(".notices"),
    button,
    view: (name) => button(name, page.getByRole("group", { name: "View" })).click(),

    /** Pastes over the whole of the open file. */
    async paste(text) {
      await parts.source.click();
      await page.keyboard.press("ControlOrMeta+a");
      await parts.source.evaluate((editor, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
      }, text);
    },

    /** Drops files or folders from the disk, as the operating system would. */
    async drop(...files) {
      const session = await page.context().newCDPSession(page);
      const data = { items: [], files: files.map((file) => resolve(file)), dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"]) {
        await session.send("Input.dispatchDragEvent", { type, x: 500, y: 300, data });
      }
      await session.detach();
    },

    /** Picks files, given as an object from name to content. */
    pick: (files) =>
      page.getByLabel("Open files").setInputFiles(
        Object.entries(files).map(([name, content]) => ({
          name,
          mimeType: "",
          buffer: Buffer.from(content),
        })),
      ),

    async quickOpen(name) {
      await parts.source.press("ControlOrMeta+p");
      await page.getByRole("dialog").getByRole("textbox").fill(name);
      await page.keyboard.press("Enter");
    },

    /** Clicks, and gives the name and the bytes of what is downloaded. */
    async download(locator) {
      const [download] = await Promise.all([page.waitForEvent("download"), locator.click()]);
      return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
    },

    /** The line of the editor that holds the cursor. */
    cursorLine: page.locator(".cm-activeLine"),
  };
}

/**
 * Starts a server and a browser for a file's tests. `visit` opens the site in a fresh profile, which is
 * closed with the test. The test fails if the page threw, or asked anything of another origin.
 */
export function useSite() {
  const site = {};
  before(async () => Object.assign(site, await serve(), { browser: await launch() }));
  after(() => Promise.all([site.browser?.close(), site.close?.()]));

  site.visit = async (test, fragment = "", { prepare, ...options } = {}) => {
    const viewport = { width: 1360, height: 820 };
    const context = await site.browser.newContext({ viewport, serviceWorkers: "block", ...options });
    context.setDefaultTimeout(Number(process.env.OPDOC_TIMEOUT ?? 30_000));
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().stack));
    await context.route(
      (url) => !url.href.startsWith(site.url),
      (route) => {
        faults.push(`asked for ${route.request().url()}`);
        return route.abort();
      },
    );
    test.after(async () => {
      await context.close();
      if (faults.length > 0) throw new Error(faults.join("\n"));
    });
    await prepare?.(context);
    const page = await context.newPage();
    await page.goto(site.url + fragment);
    return playground(page);
  };
  return site;
}
