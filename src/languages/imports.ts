import { type Language, type Token, type TokenSpan, findOutside, lineEnd, shape } from "./tokens.js";

export interface Import extends TokenSpan {
  module: string;
  /** The names that it binds; `*` for all. None when it is there for its side effects. */
  names: string[];
}

const KEYWORD = /^(import|from|as|const|let|var|require|type|use|pub|self|await)$/;

function namesIn(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ kind, text }) => ((kind === "word" && !KEYWORD.test(text)) || text === "*" ? text : []));
}

/** The imports that start a line. Only in Rust do indented ones count. */
export function importsIn(tokens: readonly Token[], language: Language): Import[] {
  return tokens.flatMap((token, from): Import[] => {
    if (token.indent === undefined || (token.indent > 0 && language !== "rust")) return [];
    if (!/^(import|from|const|let|var|require|use|package)$/.test(token.text)) return [];
    const span = { from, to: lineEnd(tokens, from) };
    const own = tokens.slice(from, span.to);
    const strings = own.flatMap(({ kind, text }) => (kind === "string" ? text.slice(1, -1) : []));
    const joined = (to: number): string =>
      tokens
        .slice(from + 1, to)
        .map(({ text }) => text)
        .join("");

    if (language === "javascript") {
      const plain = /^(import (?![(.])|(\w+ [^=]+ = )?require \( "" \)( \. \w+)?( ;)?$)/.test(shape(own));
      return plain ? [{ ...span, module: strings[0] ?? "", names: namesIn(own) }] : [];
    }
    if (language === "python" && /^(import|from)$/.test(token.text)) {
      const keyword = findOutside(tokens, span, /^import$/) ?? from;
      const module = keyword > from ? joined(keyword) : joined(findOutside(tokens, span, /^as$/) ?? span.to);
      return [{ ...span, module, names: namesIn(tokens.slice(keyword, span.to)) }];
    }
    if (language === "go" && /^(import|package)$/.test(token.text)) {
      const modules = token.text === "import" ? strings : [joined(span.to)];
      return modules.map((module) => ({ ...span, module, names: [module.split("/").at(-1) ?? ""] }));
    }
    if (language !== "rust" || token.text !== "use") return [];
    const last =
      from + own.findLastIndex(({ text }, index) => text === "::" && !shape(own.slice(0, index)).includes("{"));
    return [{ ...span, module: joined(last), names: namesIn(tokens.slice(Math.max(from, last), span.to)) }];
  });
}
