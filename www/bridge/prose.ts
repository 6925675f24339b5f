// Shows the engine's sanitised HTML, and maps between its elements and lines of Markdown.

import { decorate } from "./decorate.ts";

/** As opdoc-html puts it before each outermost element. */
const SEPARATOR = "<!---->";
/** Text has its quotes escaped, so this matches only in a tag. */
const LINE = / data-line="(\d+)"/g;

interface Block {
  html: string;
  nodes: ChildNode[];
  /** Its elements that have a `data-line`. */
  marked: Element[];
}

export class Prose {
  readonly #element: HTMLElement;
  #blocks: Block[] = [];

  constructor(element: HTMLElement) {
    this.#element = element;
  }

  /** Replaces only the blocks that changed, so the rest keep their layout, math and open sections. */
  show(html: string): void {
    const [old, fresh] = [this.#blocks, html.split(SEPARATOR)];
    const shorter = Math.min(old.length, fresh.length);
    let head = 0;
    let tail = 0;
    while (head < shorter && keep(old[head], fresh[head])) head++;
    while (head + tail < shorter && keep(old.at(-1 - tail), fresh.at(-1 - tail))) tail++;

    const added = fresh.slice(head, fresh.length - tail).map(toBlock);
    const kept = old.slice(old.length - tail);
    const next = kept.find((block) => block.nodes.length > 0)?.nodes[0] ?? null;
    for (const node of old.slice(head, old.length - tail).flatMap((block) => block.nodes)) node.remove();
    for (const node of added.flatMap((block) => block.nodes)) {
      this.#element.insertBefore(node, next);
      if (node instanceof Element) decorate(node);
    }
    this.#blocks = [...old.slice(0, head), ...added, ...kept];
  }

  /** Marks the element that holds a line, if one is given, and brings it into view. */
  follow(line: number | undefined): void {
    const marked = this.#blocks.flatMap((block) => block.marked);
    const target = line === undefined ? undefined : marked.findLast((it) => lineOf(it) <= line);
    const last = this.#element.querySelector(".followed");
    if (last === target) return;
    last?.classList.remove("followed");
    target?.classList.add("followed");
    // Measuring now would lay the page out an extra time within the keystroke.
    if (target) requestAnimationFrame(() => this.#reveal(target));
  }

  /** Scrolls to an anchor, and says whether there is one. */
  goTo(id: string): boolean {
    const name = CSS.escape(id);
    const target = this.#element.querySelector(`[id="${name}"], a[name="${name}"]`);
    if (target) this.#reveal(target, true);
    return target !== null;
  }

  /** Unlike scrollIntoView, this never scrolls the page around a widget. */
  #reveal(target: Element, always = false): void {
    const scroller = this.#element.closest(".scroller");
    if (!scroller || !target.isConnected) return;
    target.closest("details")?.setAttribute("open", "");
    const [inner, outer] = [target.getBoundingClientRect(), scroller.getBoundingClientRect()];
    if (always || inner.bottom < outer.top + 16 || inner.top > outer.bottom - 32) {
      scroller.scrollTop += inner.top - outer.top - (always ? 16 : outer.height / 3);
    }
  }
}

function toBlock(html: string): Block {
  const template = document.createElement("template");
  template.innerHTML = html;
  const { content } = template;
  return { html, nodes: [...content.childNodes], marked: [...content.querySelectorAll("[data-line]")] };
}

/** Whether a block can stand for `html`. If only its lines have moved, it is renumbered. */
function keep(block: Block | undefined, html = ""): boolean {
  if (!block || block.html === html) return block !== undefined;
  if (block.html.replace(LINE, "") !== html.replace(LINE, "")) return false;
  const lines = [...html.matchAll(LINE)];
  // A browser drops a stray cell or row.
  if (lines.length !== block.marked.length) return false;
  for (const [index, [, line = ""]] of lines.entries()) block.marked[index]?.setAttribute("data-line", line);
  block.html = html;
  return true;
}

function lineOf(element: Element): number {
  return Number(element.getAttribute("data-line"));
}

export function clickedLink(event: MouseEvent): string | undefined {
  return (event.target as Element).closest("a[href]")?.getAttribute("href") ?? undefined;
}

/** The line of Markdown under a click, unless the click was for something else, such as selecting. */
export function clickedLine(event: MouseEvent): number | undefined {
  const target = event.target as Element;
  const block = target.closest("[data-line]");
  if (!block || target.closest("summary") || getSelection()?.toString()) return undefined;
  const root = block.getRootNode();
  const shadowRoots = root instanceof ShadowRoot ? [root] : [];
  const caret = document.caretPositionFromPoint?.(event.clientX, event.clientY, { shadowRoots });
  if (!caret || !block.contains(caret.offsetNode)) return lineOf(block);
  const before = new Range();
  before.setStart(block, 0);
  before.setEnd(caret.offsetNode, caret.offset);
  return lineOf(block) + before.toString().split("\n").length - 1;
}
