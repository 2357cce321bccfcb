import type { LexedLanguage } from "../language.js";
import type { Import } from "./parts.js";
import type { Token } from "./tokens.js";

const KEYWORD = /^(import|from|as|const|let|var|require|type|use|pub|self|await)$/;

export function listImportedNames(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ kind, text }) => ((kind === "word" && !KEYWORD.test(text)) || text === "*" ? text : []));
}

export function listStrings(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ kind, text }) => (kind === "string" ? text.slice(1, -1) : []));
}

/** The imports that start a line. */
export function findImports(tokens: readonly Token[], language: LexedLanguage): Import[] {
  return tokens.flatMap(({ indent }, from) =>
    indent === undefined ? [] : (language.readImports?.(tokens, from) ?? []),
  );
}
