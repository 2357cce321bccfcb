// TypeScript declares its tests as JavaScript does. It has two grammars, because `<T>value` cannot be told from JSX.
import { javascript } from "./javascript.js";
import type { Language } from "./language.js";

export const typescript: Language = {
  ...javascript,
  grammar: "typescript",
  files: /\.[cm]?ts$/,
  testFiles: /\.test-d\.ts$/,
};

export const tsx: Language = { ...javascript, grammar: "tsx", files: /\.tsx$/ };
