// Counts a native plan's tasks in constant memory. Parsing a plan that is far past the limit would take gigabytes.
import { createScanner } from "jsonc-parser";

/** Counts the items of the top-level list `tasks` in JSON or block YAML. It returns 0 for any other notation. */
export function countTasks(text: string): number {
  return /^\s*\{/.test(text) ? countInJson(text) : countInYaml(text);
}

function countInJson(text: string): number {
  const scanner = createScanner(text, true);
  let [depth, items, key, previous] = [0, 0, "", ""];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const first = text.charAt(scanner.getTokenOffset());
    if (depth === 1 && first === '"') key = scanner.getTokenValue();
    if (depth === 1 && first === "{") key = "";
    if (depth === 2 && key === "tasks" && first !== "]" && (previous === "[" || previous === ",")) items++;
    if (first === "[" || first === "{") depth++;
    if (first === "]" || first === "}") depth--;
    previous = first;
  }
  return items;
}

function countInYaml(text: string): number {
  const start = /^["']?tasks["']?:[ \t]*(#.*)?$/m.exec(text);
  if (!start) return 0;
  const lines = /^( *)(?:(-)(?=\s)|[^\s#])/gm;
  lines.lastIndex = start.index + start[0].length;
  let items = 0;
  let indent: number | undefined;
  for (const [, spaces = "", dash] of text.matchAll(lines)) {
    indent ??= spaces.length;
    if (spaces.length > indent) continue;
    if (spaces.length < indent || !dash) break;
    items++;
  }
  return items;
}
