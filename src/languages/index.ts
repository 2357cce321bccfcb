import { go } from "./go.js";
import { javascript } from "./javascript.js";
import type { Language } from "./language.js";
import { python } from "./python.js";
import { rust } from "./rust.js";
import { shell } from "./shell.js";

/** The languages whose tests are read. A file belongs to the first one that matches it. */
export const LANGUAGES: readonly Language[] = [javascript, python, go, rust, shell];

export function findLanguage(path: string, text = ""): Language | undefined {
  return LANGUAGES.find((language) => language.matches(path, text));
}
