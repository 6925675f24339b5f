// The <opdoc-playground> element. It holds its place, and loads the playground once it is in view.

import type { Mounted } from "../app.ts";
import { inlineFiles, loadContent } from "./content.ts";

const DEFAULT_HEIGHT = "var(--usual-height)";

// A constructed sheet, since a strict content security policy forbids <style>.
const styles = new CSSStyleSheet();
styles.replaceSync(`
  :host { display: block; --usual-height: 480px }
  @media (width < 620px) { :host { --usual-height: clamp(480px, 90svh, 760px) } }
  :host([hidden]) { display: none }
  .waiting {
    all: initial; display: block; box-sizing: border-box; height: var(--opdoc-height); overflow: auto;
    padding: 16px; border: 1px solid #8886; border-radius: 8px; font: 14px/1.5 system-ui, sans-serif;
    color: inherit;
  }
`);

export class PlaygroundElement extends HTMLElement {
  static readonly observedAttributes = ["theme", "height"];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    this.#observer.disconnect();
    void this.#start();
  });
  /** What stands in for the playground until it has loaded. */
  readonly #waiting = document.createElement("div");
  /** Exists from the first connection until the element leaves the page. */
  #container: HTMLElement | undefined;
  #mounted: Mounted | undefined;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [styles];
    this.#waiting.className = "waiting";
    // To the page the target is this element, not a text field, so its shortcuts ("/" for search) would fire.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.#root.addEventListener(type, (event) => event.stopPropagation());
    }
  }

  connectedCallback(): void {
    if (this.#container) return;
    this.#container = document.createElement("div");
    this.#waiting.role = "status";
    this.#waiting.textContent = "Loading opdoc…";
    this.#root.replaceChildren(this.#waiting, this.#container);
    this.#applyHeight();
    this.#observer.observe(this);
  }

  disconnectedCallback(): void {
    // An element that is only being moved is back by then, and keeps what was typed in it.
    setTimeout(() => {
      if (this.isConnected) return;
      this.#observer.disconnect();
      this.#mounted?.unmount();
      this.#container = this.#mounted = undefined;
    });
  }

  attributeChangedCallback(): void {
    this.#applyHeight();
    this.#mounted?.setTheme(this.getAttribute("theme") ?? "auto");
  }

  #applyHeight(): void {
    const given = this.getAttribute("height")?.trim() ?? "";
    const height = [given, `${given}px`].find((length) => CSS.supports("height", length)) ?? DEFAULT_HEIGHT;
    for (const element of [this.#waiting, this.#container])
      element?.style.setProperty("--opdoc-height", height);
  }

  async #start(): Promise<void> {
    const container = this.#container;
    if (!container) return;
    try {
      const [{ mount }, content] = await Promise.all([import("../app.ts"), loadContent(this)]);
      const mounted = await mount(container, {
        ...content,
        embedded: true,
        view: this.getAttribute("view") ?? undefined,
        theme: this.getAttribute("theme") ?? undefined,
        readOnly: this.hasAttribute("read-only"),
      });
      if (container !== this.#container) return mounted.unmount();
      this.#mounted = mounted;
      this.#waiting.remove();
    } catch (error) {
      this.#showFailure(error);
    }
  }

  /** The reader still gets the source, as plain text. */
  #showFailure(error: unknown): void {
    this.#waiting.role = "alert";
    this.#waiting.textContent = `The opdoc playground could not be loaded (${error}). Reload the page to try again.`;
    for (const { text } of inlineFiles(this)) {
      this.#waiting.appendChild(document.createElement("pre")).textContent = text;
    }
  }
}
