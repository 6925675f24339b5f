// Shows the engine's sanitised HTML, and maps between its elements and lines of Markdown.

import { decorate } from "./decorate.ts";

interface Block {
  node: ChildNode;
  /** Its HTML without line numbers, which a new line above it would change. */
  content: string;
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
    const template = document.createElement("template");
    template.innerHTML = html;
    const [old, fresh] = [this.#blocks, [...template.content.childNodes].map(toBlock)];
    const shorter = Math.min(old.length, fresh.length);
    let head = 0;
    let tail = 0;
    while (head < shorter && old[head]?.content === fresh[head]?.content) head++;
    while (head + tail < shorter && old.at(-1 - tail)?.content === fresh.at(-1 - tail)?.content) tail++;

    const added = fresh.slice(head, fresh.length - tail);
    const next = old[old.length - tail]?.node ?? null;
    for (const { node } of old.slice(head, old.length - tail)) node.remove();
    for (const { node } of added) {
      this.#element.insertBefore(node, next);
      if (node instanceof Element) decorate(node);
    }
    this.#blocks = [...old.slice(0, head), ...added, ...old.slice(old.length - tail)];
    this.#blocks.forEach((block, index) => {
      renumber(block, fresh[index]);
    });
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

function toBlock(node: ChildNode): Block {
  if (!(node instanceof Element)) return { node, content: `#${node.textContent}`, marked: [] };
  const marked = [node, ...node.querySelectorAll("[data-line]")].filter((it) => it.hasAttribute("data-line"));
  return {
    node,
    content: node.outerHTML.replace(/(?<=<\w+ (?:class="[^"]*" )?data-line=")\d+/g, ""),
    marked,
  };
}

function renumber(kept: Block, fresh: Block | undefined): void {
  kept.marked.forEach((element, index) => {
    const line = fresh?.marked[index]?.getAttribute("data-line");
    if (line && line !== element.getAttribute("data-line")) element.setAttribute("data-line", line);
  });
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
