// Tests as their runner names them.
import * as z from "zod";

export const namedTestSchema = z.object({
  /** The test's own name. A file that did not load is one failed test, named by its path. */
  name: z.string(),
  /** Its describe blocks, class, package or parent tests, outermost first. */
  groups: z.array(z.string()),
  /** Relative to the repository's root, where the runner says. */
  file: z.string().optional(),
  status: z.enum(["passed", "failed", "skipped"]),
  /** A failure's short text. */
  message: z.string().optional(),
  /** It failed only because a test inside it failed. */
  inherited: z.boolean().optional(),
});
export type NamedTest = z.infer<typeof namedTestSchema>;

/** One start of one runner. A gate may have several. */
export const testRunSchema = z.object({
  runner: z.string(),
  tests: z.array(namedTestSchema),
  /** What went wrong besides its failed tests, as a clause such as "it stopped before its last test". */
  problem: z.string().optional(),
  /** The runner did not name the tests that passed. */
  failuresOnly: z.boolean().optional(),
});
export type TestRun = z.infer<typeof testRunSchema>;

/** The `runner` of results that were read from JUnit XML. */
export const JUNIT = "JUnit XML";

/** The name with its groups, such as `dates > parses leap years`. */
export function formatTestName({ groups, name }: NamedTest): string {
  return [...groups, name].join(" > ");
}

/** How one run of a gate ended. */
export interface GateOutcome {
  /** It passed, or failed only on known failures. */
  green: boolean;
  timedOut: boolean;
  /** Undefined if the runner names no tests. */
  tests?: NamedTest[];
}

/** Lists the tests that fail on an altered tree, and did not fail in the gate's own run. */
export function listTurnedRed(gate: GateOutcome, altered: GateOutcome): NamedTest[] {
  const listFailed = ({ tests = [] }: GateOutcome): NamedTest[] =>
    tests.filter(({ status, inherited }) => status === "failed" && !inherited);
  const known = new Set(listFailed(gate).map(formatTestName));
  return listFailed(altered).filter((test) => !known.has(formatTestName(test)));
}
