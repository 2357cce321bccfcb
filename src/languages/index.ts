import { csharp } from "./csharp.js";
import { go } from "./go.js";
import { java } from "./java.js";
import { javascript } from "./javascript.js";
import type { Language } from "./language.js";
import { php } from "./php.js";
import { python } from "./python.js";
import { ruby } from "./ruby.js";
import { rust } from "./rust.js";
import { SPEC_FOLDER, TEST_FOLDER, TEST_NAME } from "./test-paths.js";
import { tsx, typescript } from "./typescript.js";

/** The languages that are parsed. */
export const LANGUAGES: readonly Language[] = [javascript, typescript, tsx, python, go, rust, java, ruby, csharp, php];

export function findLanguage(path: string): Language | undefined {
  return LANGUAGES.find(({ files }) => files.test(path));
}

/** Whether a file is named or placed like a test, or like a helper of tests. */
export function isTestPath(path: string): boolean {
  return [TEST_NAME, TEST_FOLDER, SPEC_FOLDER, findLanguage(path)?.testFiles].some((pattern) => pattern?.test(path));
}
