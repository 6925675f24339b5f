// Reads what an <opdoc-playground> element holds or points at: its files and its lesson.

import type { MountOptions } from "../app.ts";

type Content = Pick<MountOptions, "files" | "saved" | "lesson" | "notices">;

const FETCH_TIMEOUT_MS = 60_000;

function fileTags(element: Element): HTMLScriptElement[] {
  // Not only children: Markdown converters wrap tags in paragraphs.
  return [...element.querySelectorAll<HTMLScriptElement>('script[type="text/plain"]')];
}

export function inlineFiles(element: Element): { path: string; text: string }[] {
  return fileTags(element)
    .filter((tag) => !tag.hasAttribute("src"))
    .map((tag, index) => ({
      path: tag.dataset.file || `file-${index + 1}`,
      text: unescapeTags(unindent(tag.text)),
    }));
}

/** Text that starts on the line after its tag is laid out as part of the HTML, and that layout is removed. */
function unindent(text: string): string {
  const [first, ...lines] = text.split("\n");
  if (first?.trim() || lines.length === 0) return text;
  const indent = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/[^ \t]/)) : least),
    Number.POSITIVE_INFINITY,
  );
  return lines.map((line) => line.slice(indent)).join("\n");
}

/** HTML cannot hold `</script` or `<!--` in a script, so they are written with a backslash after the `<`. */
function unescapeTags(text: string): string {
  return text.replace(/<\\(\\*(?:\/script|!--))/gi, "<$1");
}

async function download(address: string): Promise<Response> {
  const response = await fetch(address, { signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Many hosts answer a wrong address with their home page.
  if (response.headers.get("content-type")?.startsWith("text/html")) throw new Error("it is a web page");
  return response;
}

function fileName(address: string): string {
  return decodeURIComponent(new URL(address, document.baseURI).pathname.split("/").at(-1) ?? "") || "file";
}

/** What could not be fetched becomes a notice, and the rest still opens. */
export async function loadContent(element: Element): Promise<Content> {
  if (document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
  }
  const notices: string[] = [];
  const noting = <T>(address: string, load: (response: Response) => Promise<T>): Promise<T | undefined> =>
    download(address)
      .then(load)
      .catch((error: Error) => void notices.push(`Could not load ${address}: ${error.message}.`));

  const sources = [
    ...(element.getAttribute("src")?.match(/\S+/g) ?? []).map((address) => ({ address, path: undefined })),
    ...fileTags(element).map((tag) => ({ address: tag.getAttribute("src"), path: tag.dataset.file })),
  ];
  const saved = sources.map(({ address, path }) =>
    address
      ? noting(address, async (response) => ({
          path: path || fileName(address),
          bytes: new Uint8Array(await response.arrayBuffer()),
        }))
      : undefined,
  );
  const name = element.getAttribute("lesson") ?? undefined;
  const lesson = name && /[./]/.test(name) ? noting(name, (response) => response.text()) : name;

  return {
    files: inlineFiles(element),
    saved: (await Promise.all(saved)).filter((file) => file !== undefined),
    lesson: await lesson,
    notices,
  };
}
