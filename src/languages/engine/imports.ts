import type { Language } from "../language.js";
import type { Token, TokenSpan } from "./tokens.js";

export interface Import extends TokenSpan {
  module: string;
  /** The names that it binds; `*` for all. None when it is there for its side effects. */
  names: string[];
}

const KEYWORD = /^(import|from|as|const|let|var|require|type|use|pub|self|await)$/;

export function listImportedNames(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ kind, text }) => ((kind === "word" && !KEYWORD.test(text)) || text === "*" ? text : []));
}

export function listStrings(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ kind, text }) => (kind === "string" ? text.slice(1, -1) : []));
}

/** The imports that start a line. */
export function importsIn(tokens: readonly Token[], language: Language): Import[] {
  return tokens.flatMap(({ indent }, from) =>
    indent === undefined ? [] : (language.readImports?.(tokens, from) ?? []),
  );
}
