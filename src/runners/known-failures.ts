// Decides whether a failed gate counts as passed because all of its failures are known. In doubt, it does not.
import { listSome } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import { splitPlainLines } from "../base/text/excerpt.js";
import { JUNIT, type NamedTest, type TestRun, formatTestName } from "../model/named-tests.js";
import type { GateStep } from "./gate-steps.js";
import { RUNNERS } from "./index.js";
import type { TestRunner } from "./runner.js";

/** What is known of a gate that failed. */
export interface FailedGate {
  /** Null if it was stopped. */
  exit: number | null;
  output: string;
  runs: readonly TestRun[];
  steps: readonly GateStep[];
}

/** A failed gate's named results, with what `findDoubt` said of it. */
interface TestedGate {
  runs: readonly TestRun[];
  doubt?: string;
}

/** The exit codes with which `timeout` and the shell report a time limit, a missing program or a signal. */
const isAbnormalExit = (exit: number | null): boolean => exit === null || (exit >= 124 && exit <= 159);
const quote = (text: string): string => `\`${toOneLine(text, 100)}\``;
const hasFailure = ({ tests }: TestRun): boolean => tests.some(({ status }) => status === "failed");
const nameReport = (runner?: TestRunner): string | undefined => (runner?.writesJunit ? JUNIT : runner?.name);

function findStepDoubt({ runs, steps }: FailedGate): string | undefined {
  const unclear = steps.find((step) => step.unclear);
  if (unclear)
    return `It is not clear which steps ${quote(unclear.text)} runs. Start the test runner plainly, as the gate's last step.`;
  const last = steps.at(-1);
  if (!last?.runner) {
    return steps.some(({ runner }) => runner)
      ? `${quote(last?.text ?? "")} comes after the tests, so a failure may have left it out. Move it before them.`
      : "The gate does not end with a test runner whose steps are known. Start the runner itself as its last step.";
  }
  const report = nameReport(last.runner);
  const ordered = steps.filter(({ runner }) => nameReport(runner) === report).length;
  const reported = runs.filter(({ runner }) => runner === report).length;
  if (reported !== ordered || runs.at(-1)?.runner !== report || runs.slice(0, -1).some(hasFailure))
    return `Tests failed before the last step, ${quote(last.text)}, which may not have run. Run the tests that have known failures last, in one step.`;
  if (last.stopsEarly) return `${quote(last.text)} may leave something out after a failure. Let it run to its end.`;
  return undefined;
}

/**
 * Says why the failed tests may not be the whole story of a failed gate, with the cure. It is undefined only if they are
 * named, no step was left out because of them, and nothing else is seen to have failed.
 */
export function findDoubt(gate: FailedGate): string | undefined {
  const { exit, output, runs } = gate;
  if (isAbnormalExit(exit)) return "The gate did not come to its own end.";
  const troubled = runs.find(({ problem }) => problem !== undefined);
  if (troubled) return `${troubled.runner} did not run cleanly: ${troubled.problem}. Every test must get its turn.`;
  if (!runs.some(hasFailure)) return "No test runner named a failed test, so the gate failed for another reason.";
  const stepDoubt = findStepDoubt(gate);
  if (stepDoubt !== undefined) return stepDoubt;
  const causes = RUNNERS.flatMap(({ otherCause }) => otherCause ?? []);
  const line = splitPlainLines(output).find((one) => one.length < 1000 && causes.some((cause) => cause.test(one)));
  return (
    line && `The gate has another reason to fail: ${quote(line)}. Mend that, or check it in a step before the tests.`
  );
}

/** A test that failed only because of a test inside it is no failure of its own. */
function listFailedTests(runs: readonly TestRun[]): NamedTest[] {
  return runs.flatMap(({ tests }) => tests).filter(({ status, inherited }) => status === "failed" && !inherited);
}

/** The ways in which runners print a test's name. Go joins its parts with a slash, and pytest with two colons. */
const SEPARATORS = [" > ", " › ", " ", "::", "/", "."];
const tidyName = (name: string): string => name.normalize().replace(/\s+/g, " ").trim();

/** A test may be written as its own name, after any number of its innermost groups, or in full after its file. */
function listSpellings({ file, groups, name }: NamedTest): string[] {
  const parts = [...(file === undefined ? [] : [file]), ...groups, name];
  const endings = parts.map((_, index) => parts.slice(index));
  const spellings = endings.flatMap((ending) => SEPARATORS.map((separator) => ending.join(separator)));
  // unittest names a file as a module.
  if (file?.endsWith(".py")) spellings.push(parts.join(".").replace(".py.", ".").replaceAll("/", "."));
  return spellings.map(tidyName);
}

/** The failed tests' names as `known_failures` takes them. A name gets its file if another test has it too. */
export function nameFailedTests(runs: readonly TestRun[]): string[] {
  const uses = new Map<string, number>();
  for (const { name } of runs.flatMap(({ tests }) => tests)) uses.set(name, (uses.get(name) ?? 0) + 1);
  const nameTest = (test: NamedTest): string =>
    test.file !== undefined && test.file !== test.name && (uses.get(test.name) ?? 0) > 1
      ? `${test.file} > ${formatTestName(test)}`
      : formatTestName(test);
  return [...new Set(listFailedTests(runs).map(nameTest))];
}

/** Returns the failed tests that no known failure names. */
export function listNewFailures(runs: readonly TestRun[], knownFailures: readonly string[] = []): NamedTest[] {
  const known = new Set(knownFailures.map(tidyName));
  return listFailedTests(runs).filter((test) => !listSpellings(test).some((one) => known.has(one)));
}

/** Returns the known failures that are still red if they cover the gate's failure, or else the reason why they do not. */
export function judgeKnownFailures(
  { runs, doubt }: TestedGate,
  knownFailures: readonly string[],
): { stillRed: string[] } | { reason: string } {
  const known = new Map(knownFailures.map((name) => [tidyName(name), [] as NamedTest[]]));
  const unknown: NamedTest[] = [];
  for (const test of listFailedTests(runs)) {
    // The longest spelling is the most exact.
    const spelling = listSpellings(test).find((one) => known.has(one));
    (known.get(spelling ?? "") ?? unknown).push(test);
  }
  if (unknown.length > 0)
    return { reason: `These failed and are not known failures: ${listSome(unknown.map(formatTestName))}.` };
  if (doubt !== undefined) return { reason: `Known failures do not cover that. ${doubt}` };
  // One name must not cover a second test that has broken since.
  for (const [name, tests] of known) {
    const fullNames = new Set(tests.map((test) => listSpellings(test)[0] ?? ""));
    if (fullNames.size > 1)
      return {
        reason: `${quote(name)} names several failed tests. List each that is known: ${listSome([...fullNames])}.`,
      };
  }
  const stillRed = [...new Set(knownFailures)].filter((name) => known.get(tidyName(name))?.length);
  return stillRed.length > 0 ? { stillRed } : { reason: "No test runner named a failed test." };
}

/** Lines of advice on a gate that is red before any change. The last is valid YAML whatever the names hold. */
export function suggestKnownFailures({ runs, doubt }: TestedGate): string[] {
  const names = nameFailedTests(runs).map((name) => JSON.stringify(name));
  if (names.length === 0) return [];
  const advice =
    doubt === undefined
      ? "To let the failing tests stay red, put this line in the config or the plan:"
      : `Known failures cannot cover this gate yet. ${doubt} After that, this line in the config or the plan lets the failing tests stay red:`;
  return [advice, `known_failures: [${names.join(", ")}]`];
}
