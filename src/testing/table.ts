// Tests a policy against a table, through the same judge as a run.
import { AssertionError } from "node:assert";
import type { Finding } from "../model/findings.js";
import type { Policy } from "../policies/policy.js";
import { type PolicyCase, collectFindings, nameCase } from "./case.js";

/** A string is a `Bash` command. */
type Row = string | PolicyCase;

export interface PolicyTable {
  /** Fields that every case has, unless it gives its own. `task` and `before` are merged. */
  defaults?: PolicyCase;
  /** Cases with no finding at all. */
  allows?: Row[];
  /** Cases with at least one finding of severity `deny`. */
  denies?: Row[];
  /** Cases whose most severe finding is an `escalate`. */
  escalates?: Row[];
  /** Cases with warnings alone. */
  warns?: Row[];
}

const OUTCOMES = { denies: "deny", escalates: "escalate", warns: "warn", allows: undefined } as const;
type Outcome = keyof typeof OUTCOMES;
const COLUMNS = Object.keys(OUTCOMES) as Outcome[];

const toCase = (row: Row): PolicyCase => (typeof row === "string" ? { action: row } : row);

/** What a policy finds in one case. */
export async function judgeCase(policy: Policy, row: string | PolicyCase): Promise<Finding[]> {
  return collectFindings(policy, toCase(row));
}

function fits(found: Record<string, unknown> | undefined, wanted: object): boolean {
  return Object.entries(wanted).every(([field, value]) => {
    const actual = found?.[field];
    return value instanceof RegExp ? typeof actual === "string" && actual.search(value) >= 0 : actual === value;
  });
}

async function check(policy: Policy, row: PolicyCase, expected: Outcome): Promise<void> {
  const findings = await judgeCase(policy, row);
  const fail = (what: string, details: object = {}): never => {
    throw new AssertionError({
      message: `${policy.name} ${what}: ${JSON.stringify(findings, undefined, 2)}`,
      ...details,
    });
  };
  // A policy that crashes also refuses, and that must not count as a passing test of its logic.
  if (findings.some(({ rule }) => rule === "policy-error")) fail("failed");
  const actual = COLUMNS.find((column) => findings.some(({ severity }) => severity === OUTCOMES[column])) ?? "allows";
  if (actual !== expected) fail(`${actual} a case that is listed under "${expected}"`, { actual, expected });
  const wanted = row.findings;
  if (wanted && !(wanted.length === findings.length && wanted.every((one, index) => fits(findings[index], one))))
    fail("gave other findings than the case lists", { actual: findings, expected: wanted });
}

/** Declares one test per case. `test` is your runner's: that of node:test, vitest or jest, or mocha's `it`. */
export function testPolicy(
  test: (name: string, body: () => Promise<void>) => unknown,
  policy: Policy,
  { defaults, ...table }: PolicyTable,
): void {
  const stray = Object.keys(table).find((key) => !Object.hasOwn(OUTCOMES, key));
  if (stray !== undefined) throw new TypeError(`A table has no "${stray}". Use ${COLUMNS.join(", ")} or defaults.`);
  for (const outcome of COLUMNS) {
    for (const own of (table[outcome] ?? []).map(toCase)) {
      const merged = { task: { ...defaults?.task, ...own.task }, before: { ...defaults?.before, ...own.before } };
      const row = { ...defaults, ...own, ...merged };
      test(`${policy.name} ${outcome} ${nameCase(row)}`, () => check(policy, row, outcome));
    }
  }
}
