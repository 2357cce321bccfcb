import type { Document } from "./document.js";
import { parseJson } from "./json.js";
import { parseYaml } from "./yaml.js";

/** Blanks the code fence around a file that was copied from a chat. Every line and offset stays where it was. */
export function blankFence(text: string): string {
  const [opening, mark = ""] =
    /^\s*(`{3,})(?:json[c5l]?|ya?ml|markdown|md)?[^\S\n]*(?=\n)/i.exec(text.slice(0, 200)) ?? [];
  const end = text.trimEnd().length - mark.length;
  if (opening === undefined || end <= opening.length || !text.startsWith(`\n${mark}`, end - 1)) return text;
  const blankOut = (part: string): string => part.replace(/[^\n]/g, " ");
  return blankOut(opening) + text.slice(opening.length, end) + blankOut(text.slice(end));
}

/** Reads YAML or JSON. The file's extension decides which, or else the start of its text. */
export function parseData(file: string, saved: string): Document {
  const text = blankFence(saved);
  const json = /\.jsonc?$/i.test(file) || (!/\.ya?ml$/i.test(file) && /^\s*[[{]/.test(text));
  return json ? parseJson(file, text) : parseYaml(file, text);
}
