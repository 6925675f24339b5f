// Puts a playground in an element. The site does it once, and the widget once for each element.

import init, { mount as mountPage } from "./opdoc-playground.js";

export interface MountOptions {
  /** Compact, with no use of storage or of the address bar. */
  embedded?: boolean;
  files?: { path: string; text: string }[];
  /** Files as they were saved, archives included. They are added after `files`. */
  saved?: { path: string; bytes: Uint8Array }[];
  /** The fragment of a share link, to open in place of the files. */
  link?: string;
  /** `preview`, `markdown`, `coverage`, `compare`, `migration` or `decorators`. */
  view?: string | undefined;
  /** `auto`, `light` or `dark`. */
  theme?: string | undefined;
  /** A CSS length. */
  height?: string | undefined;
  readOnly?: boolean;
  /** The name of a built-in lesson or example, or the text of a lesson file. */
  lesson?: string | undefined;
  /** Plain messages to show at the start. */
  notices?: string[];
}

export interface Mounted {
  setTheme(theme: string): void;
  unmount(): void;
}

let page: Promise<unknown> | undefined;

export async function mount(container: HTMLElement, options: MountOptions): Promise<Mounted> {
  const root = container.getRootNode();
  page ??= init().catch((error: unknown) => {
    page = undefined;
    throw error;
  });
  await Promise.all([page, root instanceof ShadowRoot && addStyles(root)]);
  if (options.height) container.style.setProperty("--opdoc-height", options.height);
  return mountPage(container, options);
}

function addStyles(root: ShadowRoot): Promise<unknown> {
  const link = document.createElement("link");
  link.rel = "stylesheet";
  link.href = new URL("./app.css", import.meta.url).href;
  root.append(link);
  return new Promise((resolve, reject) => {
    link.onload = resolve;
    link.onerror = () => reject(new Error(`could not load ${link.href}`));
  });
}
