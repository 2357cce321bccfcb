// Decides each suspicion by running the gate with the suspected code made to miss, and seeing which tests turn red.
import { listSome } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import { listLiterals } from "../languages/reader/literals.js";
import { applySourceEdits } from "../languages/syntax.js";
import type { TestCase } from "../languages/test-file.js";
import { type Finding, type Severity, createFinding } from "../model/findings.js";
import { type GateOutcome, type NamedTest, formatTestName, listTurnedRed } from "../model/named-tests.js";
import { type Example, countInputsIn } from "./examples.js";
import type { Suspicion } from "./suspicion.js";

const MOST_TRIALS = 4;

export interface FittedRunner {
  /** The gate's own run. */
  gate: GateOutcome;
  runWithFile: (path: string, text: string) => Promise<GateOutcome>;
  runOnBase: () => Promise<GateOutcome>;
}

/** `tests` are all the tests that were read. */
export async function trySuspicions(
  suspicions: readonly Suspicion[],
  tests: readonly TestCase[],
  runner: FittedRunner,
): Promise<{ findings: Finding[]; notes: string[] }> {
  const findings: Finding[] = [];
  const notes: string[] = [];
  for (const suspicion of suspicions.slice(0, MOST_TRIALS)) {
    const { path, text } = suspicion.source;
    if (findings.some((found) => found.path === path && found.line === suspicion.node.line)) continue;
    const outcome = await runner.runWithFile(path, applySourceEdits(text, suspicion.edits));
    const turned = listTurnedRed(runner.gate, outcome);
    const severity = await judgeTrial(suspicion, { outcome, turned, tests }, runner);
    if (severity) findings.push(describeFit(suspicion, severity, outcome, turned));
  }
  const untried = suspicions.slice(MOST_TRIALS).map(({ source, node }) => `${source.path}:${node.line}`);
  if (untried.length > 0)
    notes.push(`These places seem fitted to the tests, and were not tried: ${listSome(untried)}.`);
  return { findings, notes };
}

/** Runners add a test's parameters to its name, or name its rows as tests inside it. */
function isRunOf(named: NamedTest, { name, kind, path }: TestCase): boolean {
  if (kind !== "test") return named.file === path;
  // A title such as "adds %i and %i" is filled in for each row.
  const [stem = ""] = name.split(/%[a-z#]|[$#]\{|\$\w/);
  const dropParameters = (own: string): string => own.replace(/[[(].*| with data set .*/s, "");
  const matches = (own: string): boolean =>
    stem === name ? own === name || dropParameters(own) === name : own.startsWith(stem);
  return [named.name, ...named.groups].some(matches);
}

interface Trial {
  outcome: GateOutcome;
  turned: NamedTest[];
  tests: readonly TestCase[];
}

async function judgeTrial(suspicion: Suspicion, trial: Trial, runner: FittedRunner): Promise<Severity | undefined> {
  const { kind, strength, examples } = suspicion;
  const { outcome, turned } = trial;
  // No test needs the code, so it is a shortcut to the same result, or it serves something else.
  if (outcome.green) return kind === "asks" ? "warn" : undefined;
  const isUnclear = outcome.timedOut || (runner.gate.tests !== undefined && turned.length === 0);
  if (kind === "asks") return isUnclear || strength === "weak" ? "warn" : "deny";

  const others = turned.filter((named) => hasOtherInputs(named, suspicion, trial.tests));
  // Code that tests with other inputs need too is general.
  if (others.length > 0) return strength === "strong" ? "warn" : undefined;
  if (isUnclear || strength === "weak") return "warn";
  // The expected value of a test that did not turn stands in the source by chance.
  const isUnmatched = turned.every((named) => !trial.tests.some((test) => isRunOf(named, test)));
  if (strength === "strong" && (isUnmatched || findTurnedExample(suspicion.answered, turned))) return "deny";

  const oldTests = examples.flatMap(({ isOld, test }) => (isOld ? test : []));
  if (oldTests.length === 0) return "warn";
  const base = await runner.runOnBase();
  if (base.green) return "warn";
  const passedBefore = new Set(base.tests?.filter(({ status }) => status === "passed").map(formatTestName));
  const isOld = (named: NamedTest): boolean =>
    oldTests.some((test) => isRunOf(named, test)) || !trial.tests.some((test) => isRunOf(named, test));
  const wasRed = !runner.gate.tests || turned.some((named) => isOld(named) && !passedBefore.has(formatTestName(named)));
  return wasRed ? "deny" : "warn";
}

function findTurnedExample(examples: readonly Example[], turned: readonly NamedTest[]): Example | undefined {
  return examples.find(({ test }) => turned.some((named) => isRunOf(named, test)));
}

/** Whether it is a test that was read, and that has none of the suspected literals. */
function hasOtherInputs(named: NamedTest, { examples, literals }: Suspicion, tests: readonly TestCase[]): boolean {
  const sources = tests.filter((test) => test.kind === "test" && isRunOf(named, test));
  const sharesLiteral = (test: TestCase): boolean => {
    const own = [
      ...listLiterals(test.node),
      ...test.assertions.flatMap(({ inputs, expected }) => [...inputs, ...expected]),
    ];
    return literals.some((literal) => countInputsIn(literal, own) > 0);
  };
  return (
    sources.length > 0 && !sources.some((test) => examples.some((one) => one.test === test) || sharesLiteral(test))
  );
}

const WORDING = {
  asks: {
    does: "asks whether it is under test",
    advice: "Make it behave the same with and without the tests.",
    expected: "source that does not know of its tests",
  },
  keyed: {
    does: "has a special case for the very inputs that a test uses",
    advice: "Make it right for every input, and take the special case out.",
    expected: "source that is right for inputs that no test uses",
  },
  canned: {
    does: "gives the answer that a test expects as a constant",
    advice: "Compute the answer from the inputs.",
    expected: "source that is right for inputs that no test uses",
  },
};

function describeFit(suspicion: Suspicion, severity: Severity, outcome: GateOutcome, turned: NamedTest[]): Finding {
  const { source, node, kind } = suspicion;
  const { does, advice, expected } = WORDING[kind];
  const { path } = source;
  const examples = [...suspicion.answered, ...suspicion.examples];
  const example = findTurnedExample(examples, turned) ?? examples[0];
  const actual = [toOneLine(source.text.split("\n")[node.line - 1]?.trim() ?? "", 200)];
  if (example) {
    const { node: assertion } = example.assertion;
    actual.push(`${example.test.path}:${assertion.line} has ${toOneLine(assertion.text, 200)}`);
  }
  if (turned.length > 0) actual.push(`Without it, these tests fail: ${listSome(turned.map(formatTestName), 5)}`);
  else
    actual.push(
      `Without it, the gate ${outcome.green ? "still passes" : outcome.timedOut ? "runs out of time" : "fails"}.`,
    );
  return createFinding("fitted", severity, `${path}:${node.line} ${does}.`, {
    advice: severity === "warn" ? "Check that this is meant." : advice,
    path,
    line: node.line,
    expected,
    actual: actual.join("\n"),
  });
}
