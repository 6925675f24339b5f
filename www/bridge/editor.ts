// CodeMirror, as the page drives it. Offsets are UTF-16, as in the protocol.

import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import {
  Annotation,
  type ChangeSpec,
  Compartment,
  EditorState,
  type Extension,
  type SelectionRange,
} from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { languages } from "./languages.ts";

interface Problem {
  severity: "error" | "warning" | "note";
  code: string;
  message: string;
  place: { from: number; to: number };
  fix?: { title: string } | null;
}

interface Completions {
  from: number;
  options: { label: string; detail: string; template: string }[];
}

interface Handlers {
  /** `text` is UTF-8, which reaches WebAssembly faster than a string. It is absent if only the cursor moved. */
  changed(text: Uint8Array | undefined, cursor: number, startedAt: number): void;
  complete(cursor: number): Promise<Completions>;
  fix(fix: unknown): void;
}

/** Marks what the page did itself, and so need not hear of. */
const fromPage = Annotation.define<boolean>();
const language = new Compartment();

export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;
  /** Files that are not on show keep their undo history, selection and scroll position. */
  readonly #parked = new Map<string, [EditorState, ReturnType<EditorView["scrollSnapshot"]>]>();
  readonly #handlers: Handlers;
  #key = "";
  #startedAt = 0;

  constructor(parent: HTMLElement, readOnly: boolean, handlers: Handlers) {
    this.#handlers = handlers;
    this.#extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      placeholder("Paste an operator schema, a Sphinx page or Python."),
      autocompletion({ override: [(context) => this.#complete(context)], icons: false }),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      language.of([]),
      EditorState.readOnly.of(readOnly),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
      // Dropped files are opened by the page, not inserted.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.scrollHandler.of(scrollWithin),
      EditorView.updateListener.of((update) => this.#report(update)),
    ];
    this.#view = new EditorView({
      parent,
      extensions: this.#extensions,
      dispatchTransactions: (transactions, view) => {
        this.#startedAt = performance.now();
        view.update(transactions);
      },
    });
  }

  /** Shows the file known by `key`. A difference from the text that it last had can be undone. */
  show(key: string, text: string): void {
    const view = this.#view;
    if (key !== this.#key) {
      this.#parked.set(this.#key, [view.state, view.scrollSnapshot()]);
      this.#key = key;
      const [state, scroll] = this.#parked.get(key) ?? [];
      view.setState(state ?? EditorState.create({ doc: text, extensions: this.#extensions }));
      if (scroll) view.dispatch({ effects: scroll });
      else view.scrollDOM.scrollTop = 0;
    }
    const shown = view.state.doc.toString();
    if (shown !== text)
      view.dispatch({
        changes: difference(shown, text),
        annotations: [fromPage.of(true), isolateHistory.of("full")],
      });
  }

  setLanguage(name: string): void {
    const wanted = languages.get(name) ?? [];
    if (language.get(this.#view.state) !== wanted)
      this.#view.dispatch({ effects: language.reconfigure(wanted) });
  }

  setProblems(problems: Problem[]): void {
    const diagnostics = problems.map(
      ({ severity, code, message, place, fix }): Diagnostic => ({
        from: this.#clamp(place.from),
        to: this.#clamp(place.to),
        severity: severity === "note" ? "info" : severity,
        source: code,
        message,
        actions:
          fix && !this.#view.state.readOnly
            ? [{ name: fix.title, apply: () => this.#handlers.fix(fix) }]
            : [],
      }),
    );
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  /** Puts the cursor at `offset` and brings it into view. */
  reveal(offset: number, focus: boolean): void {
    const anchor = this.#clamp(offset);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.#view.dispatch({ selection: { anchor }, effects, annotations: fromPage.of(true) });
    if (focus) this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  #clamp(offset: number): number {
    return Math.min(offset, this.#view.state.doc.length);
  }

  #report({ docChanged, selectionSet, state, transactions }: ViewUpdate): void {
    if (!(docChanged || selectionSet) || transactions.some((it) => it.annotation(fromPage))) return;
    this.#handlers.changed(
      docChanged ? new TextEncoder().encode(state.doc.toString()) : undefined,
      state.selection.main.head,
      this.#startedAt,
    );
  }

  async #complete(context: CompletionContext): Promise<CompletionResult | null> {
    // Only where a call, a macro or a name can stand, so that typing prose costs the engine nothing.
    if (!context.explicit && !context.matchBefore(/\.\w*|\b[A-Z_]{2,}|(?:`|:: +|\} )[\w.~]*|^\s+\w+/))
      return null;
    const { from, options } = await this.#handlers.complete(context.pos);
    if (options.length === 0) return null;
    return {
      from,
      options: options.map(({ label, detail, template }) => snippetCompletion(template, { label, detail })),
      validFor: /^\w*$/,
    };
  }
}

/** CodeMirror would scroll the page around it too, which is right only when the user is in the editor. */
function scrollWithin(view: EditorView, range: SelectionRange): boolean {
  if (!view.hasFocus) view.scrollDOM.scrollTop = view.lineBlockAt(range.head).top - 60;
  return !view.hasFocus;
}

/** The one change that turns `before` into `after`, as narrow as their common ends allow. */
function difference(before: string, after: string): ChangeSpec {
  let from = 0;
  let kept = 0;
  const shorter = Math.min(before.length, after.length);
  while (from < shorter && before[from] === after[from]) from++;
  while (from + kept < shorter && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { from, to: before.length - kept, insert: after.slice(from, after.length - kept) };
}
