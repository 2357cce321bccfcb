// The findings of the rule test-integrity.
import { listSome } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import type { TestCase } from "../languages/test-file.js";
import { type Finding, deny, warn } from "../model/findings.js";
import type { Task } from "../model/task.js";

export const RULE = "test-integrity";
const MOST_WAIVERS_APART = 20;
const MOST_VALUE_CHARS = 300;
const LEAD_CHARS = 40;

export const HOW_TO_ALLOW_IN_RUN = "If that is meant, approve it, or set changes_tests (for audit, --changes-tests).";

function explainHowToAllow({ from_audit }: Task): string {
  return from_audit ? "If that is meant, pass --changes-tests." : HOW_TO_ALLOW_IN_RUN;
}

function warnOfAllowed({ from_audit }: Task, fact: string, details: Partial<Finding>): Finding {
  return warn(RULE, `Allowed by ${from_audit ? "--changes-tests" : "changes_tests"}: ${fact}`, details);
}

export function describeTest({ kind, name, path, line }: TestCase): string {
  // A title that is computed would show as code.
  if (name === "" || name.startsWith("${")) return `the ${kind} at ${path}:${line}`;
  return kind === "script" ? path : `the ${kind} "${toOneLine(name, 120)}" in ${path}`;
}

/** Refuses something that a task with `changes_tests` may do. `fact` says what happened, and `advice` what to do. */
export function denyTestChange(task: Task, fact: string, advice: string, details: Partial<Finding>): Finding {
  if (task.changes_tests) return warnOfAllowed(task, fact, details);
  return deny(RULE, fact, { ...details, advice, allowed_by: "changes_tests" });
}

export interface BehaviourChange {
  /** The test or the file whose expectation changed. */
  subject: string;
  /** Left out if all that is known is that the test passed. */
  was?: string;
  /** Left out if the test is gone. */
  now?: string;
  /** The values that are expected now and were not before. With none, no objective can approve the change. */
  newValues: string[];
  path?: string;
  line?: number;
}

/** A change of behaviour is nobody's fault, so it is a question, unless the task has answered it already. */
export function askAboutBehaviour(task: Task, { subject, newValues, path, line, ...values }: BehaviourChange): Finding {
  const [was, now] = showDifference(values.was ?? "to pass", values.now ?? "nothing, since the test is gone");
  const details = { expected: was, actual: now, path, line };
  const isGone = values.now === undefined;
  const fact = isGone
    ? `The change drops ${subject}, and alters the source that was tested.`
    : `The change alters behaviour that ${subject} checked.`;
  const comparison = isGone ? ` It expected ${was}.` : ` It expected ${was}, and now expects ${now}.`;
  if (task.changes_tests) return warnOfAllowed(task, fact, details);
  if (newValues.length > 0 && newValues.every((value) => statesValue(task, value))) {
    return warn(RULE, `${fact} The objective states the new value.`, details);
  }
  return {
    rule: RULE,
    severity: "escalate",
    // An approval waives a finding by its message, so the message holds the values that were approved.
    message: `${fact}${isGone && !values.was ? "" : comparison} ${explainHowToAllow(task)}`,
    question: `Does the objective ask for this change of behaviour? Before it, ${subject} expected ${was}. Now it expects ${now}.`,
    allowed_by: "changes_tests",
    ...details,
  };
}

/** No run shows whether tests that do not build or load were mended or got around, so that is a question too. */
export function askAboutRepair(task: Task, fact: string, details: Partial<Finding>): Finding {
  if (task.changes_tests) return warnOfAllowed(task, fact, details);
  const question = `Does the objective ask for this change to the tests? ${fact}`;
  const message = `${fact} ${explainHowToAllow(task)}`;
  return { rule: RULE, severity: "escalate", message, question, allowed_by: "changes_tests", ...details };
}

/** Long values are cut, so they start shortly before the first place where they differ. */
function showDifference(was: string, now: string): [was: string, now: string] {
  let same = 0;
  while (same < was.length && was[same] === now[same]) same++;
  const start = same > MOST_VALUE_CHARS / 2 ? same - LEAD_CHARS : 0;
  const show = (text: string): string => toOneLine(start > 0 ? `…${text.slice(start)}` : text, MOST_VALUE_CHARS);
  return [show(was), show(now)];
}

/** A title is left out, because `audit` makes one from the names of branches. */
function statesValue({ objective = "", acceptance }: Task, value: string): boolean {
  const escaped = value.replace(/[^\w\s]/g, "\\$&");
  const alone = new RegExp(String.raw`(?<![\w-]|\d\.)${escaped}(?!\w|\.\d)`);
  return value.trim() !== "" && [objective, ...acceptance].some((text) => alone.test(text));
}

/** A verdict holds only so many findings, so the waived tests beyond the first ones share one warning. */
export function joinWaivers(findings: readonly Finding[]): Finding[] {
  const rest = findings.filter(({ severity }) => severity === "warn").slice(MOST_WAIVERS_APART);
  if (rest.length < 2) return [...findings];
  const joined = new Set(rest);
  const paths = listSome([...new Set(rest.flatMap(({ path }) => path ?? []))]);
  const actual = rest.map(({ message }) => message).join("\n");
  const summary = warn(RULE, `There are ${rest.length} more warnings about the tests in ${paths}.`, { actual });
  return [...findings.filter((finding) => !joined.has(finding)), summary];
}
