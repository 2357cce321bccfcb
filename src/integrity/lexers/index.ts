import { goLexer } from "./go.js";
import { javascriptLexer } from "./javascript.js";
import type { LexedLanguage } from "./language.js";
import { pythonLexer } from "./python.js";
import { rustLexer } from "./rust.js";
import { shell } from "./shell.js";

/** The languages whose tests are read. A file belongs to the first one that matches it. */
export const LEXERS: readonly LexedLanguage[] = [javascriptLexer, pythonLexer, goLexer, rustLexer, shell];

export function findLexer(path: string, text = ""): LexedLanguage | undefined {
  return LEXERS.find((language) => language.matches(path, text));
}
