import { PlaygroundElement } from "../widget/element.ts";

// A page may hold several snippets, each with its own script tag.
if (!customElements.get("opdoc-playground")) customElements.define("opdoc-playground", PlaygroundElement);
