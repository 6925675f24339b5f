import { ask, type Engine, newEngine } from "./engine.ts";
import type {
  Comparison,
  CoverageReport,
  Files,
  LintReport,
  Options,
  PagePreview,
  Problem,
  Rendered,
  RenderOptions,
} from "./types.ts";

function saved(files: Files): { files: { path: string; bytes: Uint8Array }[] } {
  const toBytes = (path: string, content: unknown): Uint8Array => {
    if (typeof content === "string") return new TextEncoder().encode(content);
    if (content instanceof Uint8Array) return content;
    throw new TypeError(`the content of ${path} must be a string or a Uint8Array`);
  };
  if (Object.prototype.toString.call(files) !== "[object Object]") {
    throw new TypeError('files must be an object from path to content, such as { "op.cc": text }');
  }
  return { files: Object.entries(files).map(([path, content]) => ({ path, bytes: toBytes(path, content) })) };
}

/** Files that stay loaded, so that after an edit only what it touched is read again. */
export class Project {
  #engine: Engine | undefined;

  private constructor(engine: Engine) {
    this.#engine = engine;
  }

  static async open(files: Files = {}, { settings }: Options = {}): Promise<Project> {
    const project = new Project(await newEngine());
    try {
      project.#ask("addFiles", saved(files));
      if (settings) project.#ask("configure", { settings });
      return project;
    } catch (error) {
      project.close();
      throw error;
    }
  }

  /** Adds or replaces one file. Its text decides its language, whatever its name. */
  setText(path: string, text: string): void {
    this.#ask("setText", { path, text });
  }

  remove(path: string): void {
    this.#ask("removeFile", { path });
  }

  /** The operators' docs. */
  render({ format, operators = [], opset }: RenderOptions = {}): Rendered {
    return this.#ask("render", { format, operators, opset });
  }

  /** Sphinx pages against Python code. */
  coverage(): CoverageReport {
    return this.#ask("coverage", {});
  }

  /** Defects in the operators' docs. */
  lint(): LintReport {
    return this.#ask("lint", {});
  }

  /** What changed from `old` to this project, operator by operator. */
  diff(old: Files): Comparison {
    this.#ask("setOtherTree", saved(old));
    return this.#ask("compare", { old: { source: "other" }, new: { source: "current" } });
  }

  /** An rst or MyST page, with autodoc expanded. */
  preview(path: string): PagePreview {
    type Answer = { preview: { markdown: string; html: string }; problems: Problem[] };
    const { preview, problems } = this.#ask<Answer>("previewPage", { path });
    return { markdown: preview.markdown, html: preview.html.replaceAll("<!---->", ""), problems };
  }

  /** Frees the project's memory at once. */
  close(): void {
    this.#engine?.free();
    this.#engine = undefined;
  }

  #ask<Answer>(name: string, query: object): Answer {
    if (!this.#engine) throw new Error("this project has been closed");
    return ask(this.#engine, name, query);
  }
}
