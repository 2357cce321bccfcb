// What a person can do about a finding. A finding's own `advice` is written for the agent.
import { toOneLine } from "../base/text/escape.js";
import { type Finding, stateFact } from "../model/findings.js";
import type { Task } from "../model/task.js";
import { formatFinding } from "./attempts.js";

const AMEND = "and `amend` the plan.";
const ALLOW_COMMAND = `If the task needs this command, list it in the task's \`commands\`, ${AMEND}`;
const SAY_MORE = "`retry` the task with a note that says what is missing.";

/** The rules whose usual cure is a change to the plan. */
const PLAN_CURES: Record<string, string> = {
  scope: `If the task needs this file, add it to the task's \`files\`, ${AMEND}`,
  tools: `If the task needs this tool, add it to the task's \`tools\`, ${AMEND}`,
  unapproved: `To allow calls that were not proposed, give the task \`mode: amend\`, ${AMEND}`,
  empty: `If no change is a right result, give the task \`allow_empty: true\`, ${AMEND}`,
  install: `If the task needs the package, add its manifest to the task's \`files\`, ${AMEND}`,
  "git-state": ALLOW_COMMAND,
  destructive: ALLOW_COMMAND,
  "remote-code": ALLOW_COMMAND,
  secrets: ALLOW_COMMAND,
  unparsed: ALLOW_COMMAND,
  "long-lived": `If this command does end, list it in the task's \`commands\`, ${AMEND}`,
  publish: `Run it yourself later, or list it in the task's \`commands\`, set \`human_gate\`, ${AMEND}`,
  "test-first": `If no test can show this change, take \`test_first\` from the task, ${AMEND}`,
  timeout: `If it was only slow, raise the task's \`timeout\` or split the task, ${AMEND}`,
  report: `Give the agent what it lacks: \`retry\` with a note, or change the task ${AMEND}`,
  "kill-criteria": `Change the criterion or the tasks that are still to run, ${AMEND}`,
};

const OTHER_CURES: Record<string, string> = {
  gate: "If the change is wrong, `retry` with a note or your own fix. If the gate is, mend it and `amend` the plan.",
  diagnostics: "If the check is right, `retry` with a note or your own fix. If not, mend it and `amend` the plan.",
  "test-integrity": `Read the diff of the tests. If it is right, \`approve\` the task once it waits. If not, ${SAY_MORE}`,
  fitted: `Read that line. If it is right for every input, \`approve\` the task once it waits. If not, ${SAY_MORE}`,
  shortcut: `If the shortcut is acceptable, \`approve\` the task once it waits. If not, ${SAY_MORE}`,
  review: `If the reviewer is wrong, make the task's \`acceptance\` clearer, ${AMEND} If not, ${SAY_MORE}`,
  protocol: "Read the end of the transcript, mend the cause, and `retry` the task.",
  evidence: "If the agent cannot run the gate, set `rules: { evidence: warn }` in the config, and `resume --reload`.",
  conflict: "`retry` the task. Tasks that list a shared file in their `files` never run together.",
  size: "Have git ignore the file and list it in the task's `artifacts`, or track it with Git LFS.",
  "policy-error": "Mend the policy, `retry` the task if it has failed, and `resume --reload`.",
  rejected: "To have it done after all, `retry` the task.",
  untested: "Add a test for that line if it matters. `rules: { untested: deny }` in the config makes the agent do so.",
  "diff-size": "Read the diff for work that you did not ask for.",
  "gate-rewrites": "Make the gate check files without writing them.",
  "address-in-use": "Stop the server that has the port, or give each gate its own ports.",
  flaky: "Find the test that fails by chance, or give each gate its own ports.",
  challenger: "Read the challenger's transcript with `show --full`, and judge the tests yourself.",
};

const CURES = new Map(Object.entries({ ...PLAN_CURES, ...OTHER_CURES }));

/** These rules warn by default. Any other rule's warning is about something that was allowed, and needs no cure. */
const WARNING_RULES = ["untested", "diff-size", "gate-rewrites", "address-in-use", "flaky", "challenger"];

export function isCuredInPlan({ rule, allowed_by }: Finding): boolean {
  return Object.hasOwn(PLAN_CURES, rule) || allowed_by !== undefined;
}

/** Returns what a person can do about a finding in a run. A user's policy may name no cure. */
export function findCure({ rule, severity, advice, cure, allowed_by }: Finding): string | undefined {
  if (severity === "warn" && !WARNING_RULES.includes(rule)) return CURES.has(rule) ? undefined : cure;
  if (cure !== undefined) return cure;
  // A question about changed tests is put to a person in the first place, so its message has the cure.
  if (allowed_by !== undefined && advice === undefined) return undefined;
  if (severity === "escalate")
    return "If that is meant, `approve` the task. If not, `retry` it with a note, or `reject` it.";
  if (allowed_by === undefined) return CURES.get(rule);
  return `If that is meant, \`approve\` the task once it waits, or give it \`${allowed_by}: true\` ${AMEND}`;
}

/** Formats a finding with its cure in place of its advice. Outside a plan's run the person is the author, and gets the advice. */
export function formatFindingForPerson(
  finding: Finding,
  { from_audit }: Pick<Task, "from_audit">,
  withCure = true,
): string {
  if (from_audit) return formatFinding(finding);
  const cure = withCure && findCure(finding);
  const fact = formatFinding({ ...finding, message: stateFact(finding) });
  return cure ? `${fact}\n  what to do: ${toOneLine(cure, 2000)}` : fact;
}
