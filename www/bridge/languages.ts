// Highlighting, by the names in opdoc-protocol's `Language`.

import { type Language, StreamLanguage, type StreamParser } from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";
import { python } from "@codemirror/legacy-modes/mode/python";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { toml } from "@codemirror/legacy-modes/mode/toml";

const rst = simpleMode({
  start: [
    { sol: true, regex: /([=\-~^"*+#`])\1{2,}\s*$/, token: "heading" },
    { regex: /(\.\. )(\|[^|]+\| )?([\w:-]+::)(.*)/, token: ["meta", "link", "keyword", "def"] },
    { regex: /\.\. (?:_[^:]+:|\[[^\]]+\])/, token: "link" },
    { sol: true, regex: /\s*\.\. (?!\|)(?![\w:-]+::)[^_[].*/, token: "comment" },
    { regex: /``.+?``/, token: "string" },
    { regex: /(:[\w:-]+:)(`[^`]+`)/, token: ["keyword", "link"] },
    { sol: true, regex: /\s*:[^:`]+:(?=\s|$)/, token: "property" },
    { regex: /`[^`]+`_{1,2}/, token: "link" },
    { regex: /\*\*[^*]+\*\*/, token: "strong" },
    { regex: /\*[^*\s][^*]*\*/, token: "emphasis" },
    { regex: /\w+/, token: null },
  ],
});

const markdown = simpleMode({
  start: [
    { sol: true, regex: /#{1,6} .*/, token: "heading" },
    { sol: true, regex: /\s*(?:`{3,}|:{3,}|~{3,}).*/, token: "keyword" },
    { regex: /\.\. [\w:-]+::/, token: "keyword" },
    { regex: /(\{[\w:-]+\})(`[^`]+`)/, token: ["keyword", "link"] },
    { regex: /`[^`]+`/, token: "string" },
    { regex: /!?\[[^\]]*\]\([^)]*\)/, token: "link" },
    { regex: /\*\*[^*]+\*\*/, token: "strong" },
    { regex: /\*[^*\s][^*]*\*/, token: "emphasis" },
    { regex: /\w+/, token: null },
  ],
});

/** Protobuf text with TensorFlow's heredocs. It suits JSON too. */
const pbtxt: StreamParser<{ heredoc: string }> = {
  languageData: { commentTokens: { line: "#" } },
  startState: () => ({ heredoc: "" }),
  token(stream, state): string | null {
    if (state.heredoc) {
      if (stream.match(state.heredoc)) state.heredoc = "";
      else stream.skipToEnd();
      return state.heredoc ? "string" : "meta";
    }
    if (stream.match(/<<.+/)) {
      state.heredoc = stream.current().slice(2);
      return "meta";
    }
    if (stream.match(/#.*/)) return "comment";
    if (stream.match(/(?:[A-Za-z_]\w*|"\w+")(?=\s*[:{])/)) return "property";
    if (stream.match(/"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?/)) return "string";
    if (stream.match(/-?\d[\w.+-]*/)) return "number";
    if (stream.match(/\w+/)) return "atom";
    stream.next();
    return null;
  },
};

const parsers: Record<string, StreamParser<unknown>> = {
  cpp,
  python,
  toml,
  rst,
  markdown,
  pbtxt,
  json: pbtxt,
};

export const languages: Map<string, Language> = new Map(
  Object.entries(parsers).map(([name, parser]) => [name, StreamLanguage.define(parser)]),
);
