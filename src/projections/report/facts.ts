// What the final report says, before it is laid out. The text is not escaped.
import { formatCount, listSome } from "../../base/text/clip.js";
import { stripRootPath } from "../../base/text/local-paths.js";
import { findFailingLine, findPassingLine } from "../../base/text/summary-line.js";
import type { Supplied } from "../../events/parts.js";
import { isTestMaterial } from "../../integrity/challenge.js";
import { type Evidence, countsAsPassed } from "../../model/findings.js";
import { nameRunBranch } from "../../model/refs.js";
import { findAgent } from "../../model/settings.js";
import type { TestEdit } from "../../model/test-edits.js";
import { getCredit } from "../../state/credit.js";
import { type RunState, type TaskState, isFinished, listTasks } from "../../state/state.js";
import type { Totals } from "../../state/usage.js";
import { findCure } from "../cures.js";
import {
  formatCommand,
  formatResumeCommand,
  needsAttention,
  suggestAmendStep,
  suggestStepsForRun,
  suggestStepsForTask,
} from "../next-steps.js";
import type { Step } from "../step-list.js";
import { explainTask, listRunProblems } from "../problems.js";
import { formatFindingLine } from "../sentences.js";
import { type Span, sumWorkedMs } from "../spans.js";
import { type TaskStatus, getTaskStatus } from "../status.js";
import { describeTaskStatus, formatOutcome } from "../summary.js";
import { describeWaitReason } from "../wait-reasons.js";
import { listWaivers } from "./waivers.js";

/** A command that the auditor ran, and the most informative line of its output. */
export interface Proof {
  command: string;
  passed: boolean;
  line: string;
}

export interface TaskResult {
  id: string;
  title: string;
  status: TaskStatus;
  /** It has started, but no process drives its run now. */
  stopped?: true;
  objective?: string;
  /** What its agent, or the messages of a person's commits, said of the work. */
  summary: string;
  /** The paths that its commits changed, and those of them that are tests. */
  paths: readonly string[];
  tests: string[];
  /** What its last attempt did to single tests. */
  test_edits?: TestEdit[];
  /** Why it was not run. */
  omitted?: string;
  attempts: number;
  agent?: string;
  /** Where its work came from, if not from an agent or its `run` command. */
  supplied?: Supplied["origin"];
  /** The authors of commits that were adopted. */
  authors?: string[];
  harness?: string;
  models: string[];
  skills: string[];
  proof?: Proof;
  commit: string | null;
  concerns: string[];
  /** The notes of the verdict that approved it. */
  notes?: string[];
  usage: Totals;
  /** How long it was worked on, gates included. */
  ms: number;
}

export interface Gap {
  about: string;
  status: string;
  why: string[];
  /** What a person can do about the first finding. */
  cure?: string;
  next: Step[];
}

export interface ReportFacts {
  run: string;
  name: string;
  outcome: string;
  /** The issue that the plan is for. `resolved` says that every task of the plan is done. */
  issue?: { url: string; resolved: boolean };
  /** A conversation that the hook audited has no branch, and no final validation. */
  branch?: string;
  head: string;
  /** The last event's hash. */
  hash: string;
  /** All its work was made in an earlier run, so `ms` and `usage` leave that out. */
  revalidated: boolean;
  ms: number;
  usage: Totals;
  result: TaskResult[];
  validation: { status: string; proofs: Proof[] };
  waivers: string[];
  assumptions: string[];
  gaps: Gap[];
  /** The next steps that are not already listed under a gap. */
  next: Step[];
}

type ReadBlob = (name: string) => Promise<string>;

async function buildProof(evidence: Evidence, read: ReadBlob): Promise<Proof> {
  const { kind, command, output, known_failures } = evidence;
  const passed = countsAsPassed(evidence);
  // The hidden gate is not shown, because a report may be pasted where agents can read it.
  if (kind === "hidden_gate") return { command: "(the hidden gate)", passed, line: "" };
  if (known_failures) return { command, passed, line: `known failures still red: ${listSome(known_failures, 100)}` };
  return { command, passed, line: (passed ? findPassingLine : findFailingLine)(await read(output)) };
}

async function buildTaskResult(state: RunState, task: TaskState, ms: number, read: ReadBlob): Promise<TaskResult> {
  const { id, spec, attempt, attempts, commit, usage } = task;
  const { agent, supplied, adopted, models, summary, concerns, warnings } = getCredit(task);
  const shorten = (text: string): string => stripRootPath(text, state.started.root);
  const paths = [...new Set(state.started.conversation ? attempt?.gate?.result?.paths : task.paths)];
  const gate = attempt?.evidence.findLast(({ kind }) => kind === "gate");
  return {
    id,
    title: spec.title,
    status: getTaskStatus(task),
    objective: spec.objective,
    summary: shorten(summary),
    paths,
    tests: paths.filter(isTestMaterial),
    test_edits: attempt?.gate?.result?.test_edits,
    omitted: spec.omitted && describeTaskStatus(task),
    attempts,
    agent,
    supplied,
    authors: adopted?.authors,
    harness: agent && findAgent(state.settings, agent)?.harness,
    models,
    skills: spec.skills ?? [],
    proof: gate && (await buildProof(gate, read)),
    commit,
    concerns: [...new Set([...concerns, ...warnings.map(formatFindingLine)])].map(shorten),
    notes: attempt?.approval?.data.notes,
    usage,
    ms,
  };
}

function buildGap(state: RunState, task: TaskState, skipped: readonly string[]): Gap {
  const [cause, ...others] = task.phase === "waiting" ? (task.waiting?.findings ?? []) : task.feedback;
  const why = [
    ...explainTask(task),
    ...(others.length > 0 ? [`And ${formatCount(others.length, "more finding")}.`] : []),
    ...(skipped.length > 0 ? [`It holds up ${listSome(skipped)}.`] : []),
  ];
  const show = { command: formatCommand(state, "show", task.id), why: "see the whole story" };
  const resume = formatResumeCommand(state);
  const next = [show, ...suggestStepsForTask(state, task).filter(({ command }) => command !== resume)];
  const cure = cause && !task.spec.from_audit && !state.started.conversation ? findCure(cause) : undefined;
  return { about: task.id, status: getTaskStatus(task), why, cure, next };
}

function listGaps(state: RunState): Gap[] {
  const open = listTasks(state).filter(({ phase, spec }) => phase !== "done" && spec.omitted === undefined);
  const troubled = new Map(open.filter(needsAttention).map(({ id }) => [id, [] as string[]]));
  const unfinished = open.filter((task) => !troubled.has(task.id) && !troubled.get(task.heldUpBy ?? "")?.push(task.id));
  const again = { command: formatResumeCommand(state), why: "go on with the run" };
  const look = { command: formatCommand(state, "ui"), why: "read its output" };
  const gaps = [
    ...listRunProblems(state).map(({ about, status, note }) => ({
      about,
      status,
      why: [note],
      next: state.cancelled ? [] : [about === "the plan" ? suggestAmendStep(state) : isFinished(state) ? look : again],
    })),
    ...open.flatMap((task) => (troubled.has(task.id) ? buildGap(state, task, troubled.get(task.id) ?? []) : [])),
  ];
  if (unfinished.length === 0) return gaps;
  const why = unfinished
    .slice(0, 5)
    .map((task) => `${task.id}: ${describeWaitReason(state, task) ?? (describeTaskStatus(task) || task.phase)}`);
  const about = listSome(
    unfinished.map(({ id }) => id),
    5,
  );
  return [...gaps, { about, status: "not done", why, next: isFinished(state) ? [] : [again] }];
}

function describeSandbox({ settings: { sandbox, unsandboxed } }: RunState): string[] {
  const why = sandbox === "off" ? "the config turns it off" : unsandboxed;
  return why === undefined ? [] : [`Agents and gates ran with no sandbox: ${why}`];
}

/** `until` is the time of the last event. `driven` says whether a process has the run now, if that is known. */
export async function collectReportFacts(
  state: RunState,
  spans: readonly Span[],
  until: number,
  readBlob: ReadBlob,
  driven?: boolean,
): Promise<ReportFacts> {
  const shorten = (text: string): string => stripRootPath(text, state.started.root);
  const read: ReadBlob = async (name) => shorten(await readBlob(name));
  const { plan, validation } = state;
  const worked = sumWorkedMs(spans);
  const [result, proofs] = [[] as TaskResult[], [] as Proof[]];
  for (const task of listTasks(state)) result.push(await buildTaskResult(state, task, worked.get(task.id) ?? 0, read));
  for (const task of result) if (driven === false && task.status === "running") task.stopped = true;
  for (const evidence of validation.evidence) proofs.push(await buildProof(evidence, read));
  const gaps = listGaps(state).map((gap) => ({ ...gap, why: gap.why.map(shorten) }));
  const said = new Set([
    formatCommand(state, "report"),
    ...gaps.flatMap(({ next }) => next.map(({ command }) => command)),
  ]);
  const resolved = state.phase === "done" && listTasks(state).every(({ spec }) => spec.omitted !== "only");
  return {
    run: state.run,
    name: plan.name,
    outcome: formatOutcome(state, driven),
    issue: plan.issue === undefined ? undefined : { url: plan.issue, resolved },
    branch: state.started.conversation ? undefined : nameRunBranch(state.run),
    head: state.head,
    hash: state.hash,
    revalidated: state.forked !== undefined && state.usage.ms === 0,
    ms: until - Date.parse(state.started.at),
    usage: state.usage,
    result,
    validation: { status: validation.status, proofs },
    waivers: state.started.conversation ? [] : listWaivers(state).map(shorten),
    assumptions: [...plan.assumptions, ...plan.assumed, ...describeSandbox(state)],
    gaps,
    next: suggestStepsForRun(state).filter(({ command }) => !said.has(command)),
  };
}
