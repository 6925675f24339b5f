// opdoc's engine for browsers and Node.js. Each function answers one question about a set of files.

import { Project } from "./project.ts";
import type {
  Comparison,
  CoverageReport,
  Files,
  LintReport,
  Options,
  PagePreview,
  Rendered,
  RenderOptions,
} from "./types.ts";

export { OpdocError } from "./engine.ts";
export type * from "./types.ts";
export { Project };

async function once<Answer>(
  files: Files,
  options: Options,
  ask: (project: Project) => Answer,
): Promise<Answer> {
  const project = await Project.open(files, options);
  try {
    return ask(project);
  } finally {
    project.close();
  }
}

/** The docs of the operators that these files define. */
export function render(files: Files, options: Options & RenderOptions = {}): Promise<Rendered> {
  return once(files, options, (project) => project.render(options));
}

/** The Sphinx pages among these files against their Python code. */
export function coverage(files: Files, options: Options = {}): Promise<CoverageReport> {
  return once(files, options, (project) => project.coverage());
}

/** Defects in the operators' docs. */
export function lint(files: Files, options: Options = {}): Promise<LintReport> {
  return once(files, options, (project) => project.lint());
}

/** What changed between two trees, operator by operator. */
export function diff(before: Files, after: Files, options: Options = {}): Promise<Comparison> {
  return once(after, options, (project) => project.diff(before));
}

/** The rst or MyST page at `path`, with autodoc expanded. */
export function preview(files: Files, path: string, options: Options = {}): Promise<PagePreview> {
  return once(files, options, (project) => project.preview(path));
}
