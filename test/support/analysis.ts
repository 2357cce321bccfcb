// Analyses a change that is given as texts, with no repository.
import { loadParser } from "../../services/parser/parser.js";
import { analyseChange } from "../../src/integrity/analysis.js";

type Files = Record<string, string | null>;

/**
 * Builds a change whose patch has one hunk, which covers everything between the lines that both versions start and end
 * with.
 */
function changeOf(path: string, before?: string | null, after?: string | null) {
  const [old, now] = [before, after].map((text) => (text ? text.replace(/\n$/, "").split("\n") : []));
  let start = 0;
  while (start < old.length && old[start] === now[start]) start++;
  let end = 0;
  while (start + end < Math.min(old.length, now.length) && old.at(-1 - end) === now.at(-1 - end)) end++;
  const [removed, added] = [old, now].map((lines) => lines.slice(start, lines.length - end));
  const header = `@@ -${start + 1},${removed.length} +${added.length > 0 ? start + 1 : start},${added.length} @@`;
  const patch = [header, ...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`), ""].join("\n");
  const status = after == null ? "deleted" : before == null ? "added" : "modified";
  return { path, status, patch, added, removed } as const;
}

export function analyseTexts(before: Files, changed: Files, task = {}) {
  const after = { ...before, ...changed };
  const tree = {
    paths: Object.keys(after).filter((path) => after[path] !== null),
    read: (path) => after[path] ?? undefined,
  };
  const changes = Object.keys(changed).map((path) => changeOf(path, before[path], changed[path]));
  return analyseChange({ gate: "npm test", acceptance: [], ...task } as never, changes, tree, loadParser);
}
