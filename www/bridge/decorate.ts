// Typesets math and colours code in rendered Markdown.

import { classHighlighter, highlightCode } from "@lezer/highlight";
import { languages } from "./languages.ts";

type Temml = typeof import("temml").default;

/** Longer code stays plain, since colouring it would take more than a frame. */
const LONGEST_COLOURED = 8000;
const ALIASES: Record<string, string> = { py: "python", python3: "python", "c++": "cpp", c: "cpp" };

let temml: Promise<Temml> | undefined;

const onScreen = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    onScreen.unobserve(target);
    colour(target);
  }
});

export function decorate(block: Element): void {
  for (const code of block.querySelectorAll("code[data-language]")) onScreen.observe(code);
  const math = block.matches(".math") ? [block] : block.querySelectorAll(".math");
  // If Temml cannot be loaded, the TeX stays, which is readable.
  for (const element of math) typeset(element as HTMLElement).catch(() => undefined);
}

async function typeset(element: HTMLElement): Promise<void> {
  temml ??= import("temml").then((module) => module.default);
  const displayMode = element.matches(".math-display");
  (await temml).render(element.textContent, element, { displayMode, maxSize: [20, 300] });
  // A \label must not take an id from the page.
  for (const labelled of element.querySelectorAll("[id]")) labelled.removeAttribute("id");
}

function colour(code: Element): void {
  const name = code.getAttribute("data-language") ?? "";
  const parser = languages.get(ALIASES[name] ?? name)?.parser;
  const text = code.textContent;
  if (!parser || text.length > LONGEST_COLOURED) return;
  const coloured = new DocumentFragment();
  const add = (token: string, className = ""): void =>
    coloured.append(
      className ? Object.assign(document.createElement("span"), { className, textContent: token }) : token,
    );
  highlightCode(text, parser.parse(text), classHighlighter, add, () => add("\n"));
  code.replaceChildren(coloured);
}
