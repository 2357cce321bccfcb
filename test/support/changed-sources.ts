// Reads a change that is given as texts, in the way that the rules `fitted` and `untested` get it.
import { loadParser } from "../../services/parser/parser.js";
import { AS_JAVASCRIPT, readChangedSources, readDataFiles } from "../../src/changed-source/sources.js";
import { Examples } from "../../src/fitted/examples.js";
import { findSuspicions } from "../../src/fitted/suspects.js";
import { isTestPath } from "../../src/languages/index.js";
import { readTestFile } from "../../src/languages/read-tests.js";

/** A change that replaces the whole file. Lines that both versions have are not new. */
function replaceFile(path, before = "", after) {
  const [removed, added] = [before, after].map((text) => (text ? text.split("\n") : []));
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
  const patch = [`@@ -1,${removed.length} +1,${added.length} @@`, ...lines].join("\n");
  return { path, status: "modified", patch, added, removed, before, after } as const;
}

export async function readSourceTexts(before, changed) {
  const paths = Object.keys(changed).filter((path) => !isTestPath(path) && !path.endsWith(".json"));
  const files = paths.map((path) => replaceFile(path, before[path], changed[path]));
  return readChangedSources(await loadParser(paths), files);
}

export async function suspectTexts(before, changed, words = {}) {
  const after = { ...before, ...changed };
  const parse = await loadParser(Object.keys(after));
  const holders = Object.keys(after).filter((path) => isTestPath(path) || after[path].includes("#[test]"));
  const tests = holders.map((path) => readTestFile(parse, path, after[path]));
  const examples = new Examples(tests, (path) => (path in changed ? (before[path] ?? "") : undefined));
  const sources = await readSourceTexts(before, changed);
  if (sources.unread.length > 0) throw new Error(`${sources.unread} does not parse.`);
  const data = Object.keys(changed).flatMap((path) =>
    path.endsWith(".json") ? replaceFile(path, "", changed[path]) : [],
  );
  const dataFiles = readDataFiles(await loadParser([AS_JAVASCRIPT]), data);
  const suspicions = await findSuspicions({
    ...sources,
    dataFiles,
    readExamples: async () => examples,
    objective: "",
    ...words,
  });
  return { suspicions, tests: examples.tests };
}
