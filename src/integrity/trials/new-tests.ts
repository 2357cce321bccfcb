// Warns of new tests that prove nothing. They weaken nothing, but a reader could take them for proof.
import { findLanguage } from "../../languages/index.js";
import { isCall, readChain } from "../../languages/reader/calls.js";
import { applySourceEdits, walkSyntax } from "../../languages/syntax.js";
import type { TestCase } from "../../languages/test-file.js";
import { type Finding, warn } from "../../model/findings.js";
import { type ChangeAnalysis, listTests } from "../analysis.js";
import { acceptsNearlyAnything } from "../compare/weak-assertions.js";
import { isAsserting } from "../compare/tests.js";
import type { ChangedFile } from "../files.js";
import { classifyFile, getStem } from "../roles.js";
import { RULE, describeTest } from "../rule.js";
import { replacesFunction } from "../signs.js";
import { alterAssertion, applyPlants } from "./plant.js";
import { findOutcome, findResults } from "./results.js";
import type { Runs } from "./runs.js";

const MOST_SOURCE_FILES = 2000;
const MOST_TESTS = 50;

export async function judgeNewTests(analysis: ChangeAnalysis, runs: Runs): Promise<Finding[]> {
  const { fresh, changes, files, after } = analysis;
  const successors = new Set(changes.map(({ now }) => now));
  const tests = fresh.filter((test) => test.kind === "test" && !successors.has(test));
  const [first] = tests;
  if (!first) return [];
  const warnOf = (test: TestCase, fact: string): Finding[] => [
    warn(RULE, `The new tests prove nothing: ${describeTest(test)} ${fact}.`, { path: test.path, line: test.line }),
  ];
  const running = tests.filter((test) => findOutcome(runs.gate, test) === "passed");
  if (running.length === 0) return warnOf(first, "is not run by the gate");
  // With source in the change, mutants show what its tests hold.
  if (files.some((file) => file.role === "source" && editsCode(file, analysis))) return [];
  const everyTest = listTests([...after.values(), ...(await analysis.readNeighbours())]);
  const helpers = new Set(everyTest.flatMap(({ kind, name }) => (kind === "helper" ? name : [])));
  const asserting = running.filter((test) =>
    test.assertions.some((one) => one.kind !== "row" && isAsserting(one, helpers)),
  );
  if (asserting.length === 0) return warnOf(first, "has no assertion that can fail");
  const words = listSourceWords(analysis);
  const relevant = asserting.slice(0, MOST_TESTS).filter((test) => usesSource({ ...analysis, helpers }, test, words));
  if (relevant.length === 0) return warnOf(first, "checks nothing that the source does");
  const isWeak = ({ assertions }: TestCase): boolean =>
    assertions.every((one) => !isAsserting(one, helpers) || acceptsNearlyAnything(one));
  if (relevant.every(isWeak)) return warnOf(first, "accepts nearly any result");

  const plants = relevant.flatMap((test) => {
    const file = after.get(test.path);
    const edits = file ? test.assertions.flatMap((one) => alterAssertion(file, one)) : [];
    return file && edits.length > 0 ? { file, edits } : [];
  });
  if (plants.length < relevant.length) return [];
  const planted = await runs.runner.run("planted", applyPlants(plants));
  const passes = (test: TestCase): boolean => planted.green || findResults(planted, test)[0]?.status === "passed";
  return relevant.every(passes) ? warnOf(first, "still passes with a wrong value planted in it") : [];
}

/** Whether a source file changes outside the tests that it may hold. */
function editsCode({ path }: ChangedFile, { before, after }: ChangeAnalysis): boolean {
  const [old, now] = [before.get(path), after.get(path)].map((file) => {
    const cuts = file?.regions.map((region) => ({ ...region, text: "" })) ?? [];
    return file && applySourceEdits(file.text, cuts).trim();
  });
  return now === undefined || old !== now;
}

function listSourceWords({ tree }: ChangeAnalysis): Set<string> {
  const paths = tree.paths
    .filter((path) => classifyFile(path) === "source" && findLanguage(path))
    .slice(0, MOST_SOURCE_FILES);
  return new Set(paths.flatMap((path) => [getStem(path), ...new Set(tree.read(path)?.match(/\w+/g))]));
}

/** Whether the test calls a function of the source, and has an assertion that could depend on the result. */
function usesSource({ after, helpers }: ChangeAnalysis, test: TestCase, words: ReadonlySet<string>): boolean {
  const lines = after.get(test.path)?.text.split("\n") ?? [];
  const isSource = (name: string): boolean => words.has(name) && !replacesFunction(lines, name);
  const assertions = test.assertions.filter(({ kind }) => kind !== "call");
  const matchers = new Set(assertions.flatMap(({ node }) => readChain(node).map((link) => link.node)));
  const calls = new Set(test.assertions.flatMap((one) => one.calls));
  walkSyntax(test.node, (node) => {
    if (node !== test.node && isCall(node) && !matchers.has(node)) calls.add(readChain(node).at(-1)?.name ?? "");
  });
  const checksConstant = assertions.some(({ kind, member }) => kind === "equal" && words.has(member));
  const runsProgram = /\b(spawn|exec|subprocess|fork)/i.test(test.node.text);
  return checksConstant || runsProgram || [...calls].some((name) => helpers.has(name) || isSource(name));
}
