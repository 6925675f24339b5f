// What the engine takes and returns.

/** Texts or saved bytes, by path. A wheel, zip or `.tar.gz` is unpacked into the folder that holds it. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

/** The keys of `opdoc.toml`. Paths are those of {@link Files}. */
export interface Settings {
  /** C++ macros, as `NAME` or `NAME=VALUE`. */
  define?: string[];
  coverage?: {
    docs?: string[];
    package?: string[];
    "search-path"?: string[];
    include?: string[];
    ignore?: string[];
    kinds?: Kind[];
    "only-with-docstring"?: boolean;
    "fail-under"?: number;
    baseline?: string;
  };
  lint?: {
    select?: string[];
    "extend-select"?: string[];
    ignore?: string[];
    "per-operator-ignores"?: Record<string, string[]>;
    "all-versions"?: boolean;
  };
  catalogue?: { "code-base"?: string; "front-matter"?: string };
}

export interface Options {
  /** Used in place of an `opdoc.toml` or `pyproject.toml` among the files. */
  settings?: Settings;
}

/** A range in a file. */
export interface Place {
  file: string;
  /** From 1. */
  line: number;
  /** In characters, from 1. */
  column: number;
  /** An index into the file's text as a JavaScript string, with `\n` line ends and no BOM. */
  from: number;
  to: number;
}

export interface Fix {
  title: string;
  edits: { place: Place; text: string }[];
}

export interface Problem {
  severity: "error" | "warning" | "note";
  /** A lint rule's name, or a diagnostic's code such as `syntax`. */
  code: string;
  message: string;
  operator: string | null;
  place: Place;
  fix: Fix | null;
}

export interface RenderOptions {
  /** By default `onnx` for ONNX, and `catalogue` otherwise. */
  format?: "onnx" | "catalogue" | "apidef" | "html" | "json";
  /** Only these: `Relu`, `Relu-13` or `ai.onnx.ml.Scaler`. */
  operators?: string[];
  /** Every ONNX operator as it stood at this opset. */
  opset?: number;
}

export interface Rendered {
  /** Under their usual names, the main page first. */
  files: { path: string; text: string }[];
  /** What reading could not decide. Unless this is empty, the files have marked holes. */
  unresolved: { operator: string | null; reason: string; place: Place }[];
  problems: Problem[];
}

export interface PagePreview {
  markdown: string;
  /** Sanitised. */
  html: string;
  problems: Problem[];
}

/** Sphinx's object type. */
export type Kind =
  "module" | "class" | "exception" | "function" | "method" | "property" | "attribute" | "data" | "type";

export interface CoverageItem {
  /** The full dotted name. */
  name: string;
  kind: Kind;
  module: string;
  file: string;
  line: number;
  place: Place;
  reason?: string;
  /** The likely new name of a stale entry. */
  rename?: string;
  /** The directive that would document a missing object, and the page of its siblings. */
  directive?: string;
  page?: string;
  fix?: Fix;
  baselined?: boolean;
}

export interface CoverageTotals {
  covered: number;
  percent: number;
  documented: number;
  missing: number;
  stale: number;
  empty: number;
  unknown: number;
}

export interface CoverageReport {
  version: number;
  /** Whether the check passes, given the baseline and `fail-under`. */
  passed: boolean;
  chosen: { docs: string[]; conf: string | null; pages: number; packages: string[]; summary: string };
  totals: CoverageTotals;
  modules: { name: string; totals: CoverageTotals }[];
  documented: CoverageItem[];
  missing: CoverageItem[];
  stale: CoverageItem[];
  empty: CoverageItem[];
  unknown: CoverageItem[];
  unused_ignores: { pattern: string; place: Place | null }[];
  problems: Problem[];
}

export interface LintReport {
  /** A finding's `code` is its rule. */
  findings: Problem[];
  /** How many operators were linted. */
  operators: number;
  /** What could not be read, and so was not linted. */
  problems: Problem[];
}

export interface Change {
  kind:
    | "operator"
    | "version"
    | "parameter"
    | "default"
    | "allowed-type"
    | "arity"
    | "deprecation"
    | "wording";
  action: "added" | "removed" | "changed" | "unknown";
  /** What it is in: "input", "attribute", "doc" and so on. */
  part: string;
  name: string | null;
  old_version: number | null;
  new_version: number | null;
  old: string | null;
  new: string | null;
  /** All of the above in a sentence. */
  message: string;
  /** For wording: the text, run by run. */
  words: ({ same: string } | { removed: string } | { added: string })[];
  breaking: boolean;
  /** It edits the signature of an ONNX version that both sides have. */
  in_place: boolean;
  place: Place;
}

export interface OperatorDiff {
  name: string;
  domain: string;
  old_versions: number[];
  new_versions: number[];
  breaking: boolean;
  place: Place;
  changes: Change[];
}

export interface Comparison {
  version: number;
  summary: string;
  /** How many operators have a change that breaks users. */
  breaking: number;
  added: OperatorDiff[];
  removed: OperatorDiff[];
  changed: OperatorDiff[];
  unknown: OperatorDiff[];
}
