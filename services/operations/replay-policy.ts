// Puts what a past run's auditor judged before one more policy. No agent and no gate runs, and nothing is written.
import { buildJudgeRequest, buildOrder } from "../../machines/orchestrator/orders.js";
import { BadInput, describeError } from "../../src/base/errors.js";
import { completeFinding } from "../../src/events/older-logs.js";
import type { Event } from "../../src/events/schema.js";
import { type Finding, buildVerdict } from "../../src/model/findings.js";
import { type PolicySet, judgeAction, judgeProposal, judgeResult } from "../../src/policies/judge.js";
import type { Policy } from "../../src/policies/policy.js";
import type { PolicyReplay } from "../../src/projections/policy-replay.js";
import { type RunState, getAttempt, getTask } from "../../src/state/state.js";
import type { Transition } from "../../src/state/transition.js";
import { readChanges } from "../git/changes.js";
import type { Git } from "../git/git.js";
import { createFileReaders } from "../git/objects.js";
import { loadPolicy } from "../policies/load.js";
import { openRecord } from "./records/open.js";
import { type ReplayOptions, replayUntil } from "./records/replay-until.js";

/** A policy that hangs costs its whole time limit at each verdict. */
const MOST_HANGS = 3;

type Judged = Event<"proposal.audited" | "action.audited" | "report.validated">;

const HOOKS_FOR = {
  "proposal.audited": ["proposal", "action"],
  "action.audited": ["action"],
  "report.validated": ["result"],
} as const;

const isJudged = (event: Event): event is Judged => Object.hasOwn(HOOKS_FOR, event.type);

/** What the policy finds in the facts that the auditor had; "gone" if the trees of a result no longer exist. */
async function judgeAgain(
  policy: Policy,
  event: Judged,
  state: RunState,
  commits: () => Promise<Git>,
): Promise<Finding[] | "gone"> {
  const { rulebook } = state.settings;
  // The run may have had this policy turned off, which is the very thing in question.
  const rules = Object.fromEntries(Object.entries(rulebook.rules).filter(([, level]) => level !== "off"));
  const policySet: PolicySet = { policies: [policy], rulebook: { ...rulebook, rules } };
  const task = getTask(state, event.task ?? "");
  if (event.type === "action.audited") {
    const call = buildJudgeRequest(state, task, event.data.action, "");
    return call
      ? judgeAction(policySet, { task: call.task, action: call.action, stage: call.phase, approved: call.approved })
      : [];
  }
  const kind = event.type === "proposal.audited" ? "proposal" : "gate";
  const job = buildOrder(state, { id: event.seq, kind, task: task.id });
  if (job.kind === "proposal") return judgeProposal(policySet, { task: job.task, proposal: job.proposal });
  const { parent_tree, tree } = getAttempt(task).gate?.result ?? {};
  // A change that did not apply is shown to no policy.
  if (job.kind !== "gate" || parent_tree === undefined || tree === undefined) return [];
  const git = await commits();
  const changes = await readChanges(git, parent_tree, tree).catch(() => undefined);
  if (!changes) return "gone";
  const readers = createFileReaders(git, parent_tree, tree);
  const { report, approved, touched } = job;
  return judgeResult(policySet, { task: job.task, report, approved, touched, changes, ...readers });
}

/** A policy of the run's own that has the same name is taken to be replaced by this one. */
async function replayPolicy(
  policy: Policy,
  transitions: Iterable<Transition>,
  commits: () => Promise<Git>,
): Promise<PolicyReplay> {
  const replay: PolicyReplay = { policy: policy.name, judged: 0, changed: [], noted: [], unjudged: [] };
  let hangs = 0;
  for (const { event, before } of transitions) {
    if (!before || !isJudged(event)) continue;
    const { seq, type, task = "", data } = event;
    const others = data.findings.filter(
      (finding) => finding.rule !== policy.name && completeFinding(finding).policy !== policy.name,
    );
    const asked = HOOKS_FOR[type].some((hook) => policy[hook]);
    if (!asked && others.length === data.findings.length) continue;
    const findings = !asked ? [] : hangs < MOST_HANGS ? await judgeAgain(policy, event, before, commits) : "hung";
    if (typeof findings === "string") {
      replay.unjudged.push({ seq, task, reason: findings });
      continue;
    }
    replay.judged++;
    if (findings.some(({ timed_out }) => timed_out)) hangs++;
    const now = buildVerdict(data.evaluation_type, [...others, ...findings]).status;
    const entry = {
      seq,
      task,
      type,
      was: data.status,
      now,
      findings: buildVerdict(data.evaluation_type, findings).findings,
    };
    if (now !== data.status) replay.changed.push(entry);
    else if (findings.length > 0) replay.noted.push(entry);
  }
  return replay;
}

/** Finds the verdicts of a run that one more policy would have changed. */
export async function replayWithPolicy(
  options: ReplayOptions & { policy: string; step?: boolean },
): Promise<PolicyReplay> {
  if (options.step) throw new BadInput("--step and --policy do not go together. Leave one out.");
  const { files, openCommits } = await openRecord(options);
  const { transitions } = replayUntil(files.log, options.until);
  const { policy } = await loadPolicy(options.cwd, options.policy).catch((error: unknown) => {
    throw new BadInput(`The policy ${options.policy} does not load: ${describeError(error)}.`);
  });
  let git: Promise<Git> | undefined;
  return replayPolicy(policy, transitions, () => (git ??= openCommits()));
}
