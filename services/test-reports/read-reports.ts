// Reads what the hooks wrote. The code under test could write there too, so nothing in it is taken on trust.
import fs from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { LIMITS } from "../../src/base/limits.js";
import { clip } from "../../src/base/text/clip.js";
import { JUNIT, type NamedTest, type TestRun, testRunSchema } from "../../src/model/named-tests.js";
import { readTestRuns } from "../../src/runners/results.js";
import { maskDeep } from "../secrets/known.js";
import { resolveLinks } from "../system/paths.js";

/** Reads the plain files among `files`, oldest first, as far as the limit allows. */
function readOldestFirst(files: readonly string[]): { file: string; text: string }[] {
  let room = LIMITS.testReportBytes;
  return files
    .map((file) => ({ file, stats: fs.lstatSync(file) }))
    .filter(({ stats }) => stats.isFile() && (room -= stats.size) >= 0)
    .sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs)
    .map(({ file }) => ({ file, text: fs.readFileSync(file, "utf8") }));
}

function parseReport(text: string): TestRun[] {
  try {
    return [testRunSchema.parse(JSON.parse(text))];
  } catch {
    return [];
  }
}

/** Makes paths relative, so that a test has the same name in every checkout. */
function tidyRun(run: TestRun, roots: readonly string[]): TestRun {
  const shorten = (text: string): string => roots.reduce((rest, root) => rest.replaceAll(`${root}/`, ""), text);
  const tidyTest = ({ name, groups, file, status, message, inherited }: NamedTest): NamedTest => ({
    name: shorten(name),
    groups: groups.map(shorten),
    ...(file ? { file: shorten(file) } : {}),
    status,
    ...(message ? { message: clip(shorten(stripVTControlCharacters(message)).trim(), LIMITS.testMessageChars) } : {}),
    ...(inherited ? { inherited } : {}),
  });
  return { ...run, tests: run.tests.map(tidyTest), ...(run.problem ? { problem: shorten(run.problem) } : {}) };
}

/** Maven and Gradle write a file for each class, so all JUnit XML counts as one run. */
async function addJunit(runs: TestRun[], xml: string): Promise<void> {
  if (!xml.includes("<testsuite")) return;
  const { readJunit } = await import("../../src/runners/junit.js");
  const run = runs.find(({ runner }) => runner === JUNIT) ?? { runner: JUNIT, tests: [] };
  if (!runs.includes(run)) runs.push(run);
  const tests = readJunit(xml);
  if (tests === undefined) run.problem = "a report is not well-formed";
  for (const test of tests ?? []) run.tests.push(test);
}

/** An output that was cut has lost the names in its middle. */
function readGateOutput(output: string): TestRun[] {
  const runs = readTestRuns(output);
  if (!/^\[… \d+ bytes cut …\]$/m.test(output)) return runs;
  return runs.map((run) => ({ ...run, failuresOnly: true, problem: "its output was too long to read whole" }));
}

/** Returns the runs in the order in which they ended. `roots` are the paths at which a runner may see the tree. */
export async function readReports(
  files: readonly string[],
  output: string,
  roots: readonly string[],
): Promise<TestRun[]> {
  const reported: TestRun[] = [];
  for (const { file, text } of readOldestFirst(files)) {
    if (file.endsWith(".xml")) await addJunit(reported, text);
    else reported.push(...(file.endsWith(".json") ? parseReport(text) : readTestRuns(text)));
  }
  // Tests may print anything, so the gate's output is read only if no runner has reported.
  const runs = reported.length > 0 ? reported : readGateOutput(output);
  const places = roots.flatMap((root) => [root, resolveLinks(root) ?? root]).sort((a, b) => b.length - a.length);
  // Secrets are masked before a message is cut, because half a secret is not recognised (I12).
  return runs.map((run) => tidyRun(maskDeep(run), places));
}
