// A run as a tree of spans: the run, its tasks, their attempts, those attempts' phases, and the commands of each gate.
import { requireDefined } from "../base/errors.js";
import { addTo } from "../base/groups.js";
import { toOneLine } from "../base/text/escape.js";
import type { Event } from "../events/schema.js";
import { type Evidence, countsAsPassed, selectObjections } from "../model/findings.js";
import { nameRunBranch } from "../model/refs.js";
import { type RunState, type TaskState, getTask, listTasks } from "../state/state.js";
import type { Transition } from "../state/transition.js";
import { formatFindingLine } from "./sentences.js";
import { type Span, nameRunJob } from "./spans.js";
import { getRunStatus, getTaskStatus } from "./status.js";
import { describeTaskStatus, formatOutcome } from "./summary.js";
import { Timeline } from "./timeline.js";
import { describeTrial } from "./trials.js";

export interface TraceSpan {
  name: string;
  start: number;
  end: number;
  attributes: Record<string, string | number | undefined>;
  /** Set when it went wrong. */
  error?: string;
  children: TraceSpan[];
}

interface Facts {
  /** The time of the log's last event, at which whatever is still open is cut off. */
  now: number;
  /** The event that answered each job. */
  answers: Map<number, Event>;
  /** Each task's dispatches, and why the attempt that each began failed. */
  attempts: Map<string, { seq: number; error?: string }[]>;
}

function buildUsageAttributes({ usage }: RunState | TaskState): TraceSpan["attributes"] {
  return {
    "gen_ai.usage.input_tokens": usage.input_tokens,
    "gen_ai.usage.output_tokens": usage.output_tokens,
    "countersign.cost_usd": usage.cost_usd ?? undefined,
  };
}

/**
 * The log holds how long each command took, but not when it began. The commands ran in turn, so their times are
 * computed backwards from the end.
 */
function buildCommandSpans(evidence: readonly Evidence[], from: number, until: number): TraceSpan[] {
  let next = until - evidence.reduce((sum, { ms }) => sum + ms, 0);
  return evidence.map((ran) => {
    const { kind, command, exit, ms, tree } = ran;
    const start = Math.max(from, next);
    next += ms;
    const attributes = {
      // A trial may have run the hidden gate, whose command must not be shown.
      "countersign.command": kind === "hidden_gate" || describeTrial(ran) ? undefined : toOneLine(command, 1000),
      "countersign.tree": tree,
      "process.exit.code": exit ?? undefined,
    };
    const error = countsAsPassed(ran) || describeTrial(ran) ? undefined : exit === null ? "stopped" : `exit ${exit}`;
    const name = kind === "gate" ? "gate" : `gate ${kind}`;
    return { name, start, end: Math.min(until, start + ms), attributes, error, children: [] };
  });
}

function buildModelAttributes(answer: Event | undefined): TraceSpan["attributes"] {
  if (answer?.type !== "phase.finished") return {};
  const { model, model_source } = answer.data;
  return { [model_source === "served" ? "gen_ai.response.model" : "gen_ai.request.model"]: model };
}

function buildPhaseSpan({ phase, worker, from, start, outcome, ...span }: Span, { now, answers }: Facts): TraceSpan {
  const end = span.end ?? now;
  const data = answers.get(from)?.data ?? {};
  const [objection] = "findings" in data ? selectObjections(data.findings) : [];
  return {
    name: `phase ${phase}`,
    start,
    end,
    attributes: {
      "countersign.phase": phase,
      "countersign.worker": worker,
      "countersign.seq": from,
      ...buildModelAttributes(answers.get(from)),
    },
    error: objection ? toOneLine(formatFindingLine(objection)) : outcome,
    children: "evidence" in data ? buildCommandSpans(data.evidence, start, end) : [],
  };
}

function wrapSpans(children: TraceSpan[], about: Pick<TraceSpan, "name" | "attributes" | "error">): TraceSpan[] {
  if (children.length === 0) return [];
  const start = children.reduce((least, child) => Math.min(least, child.start), Infinity);
  return [{ ...about, start, end: children.reduce((most, { end }) => Math.max(most, end), start), children }];
}

function buildTaskSpans(task: TaskState, spans: readonly Span[], facts: Facts): TraceSpan[] {
  const begun = facts.attempts.get(task.id) ?? [];
  const attempts = (begun.length > 0 ? begun : [{ seq: 0 }]).flatMap(({ seq, error }, index) => {
    const own = spans.filter(({ from }) => (index === 0 || from >= seq) && from < (begun[index + 1]?.seq ?? Infinity));
    const attributes = { "countersign.task.id": task.id, "countersign.attempt": own[0]?.attempt };
    const phases = own.map((span) => buildPhaseSpan(span, facts));
    return wrapSpans(phases, { name: `attempt ${own[0]?.attempt}`, attributes, error });
  });
  const status = getTaskStatus(task);
  return wrapSpans(attempts, {
    name: `task ${toOneLine(task.id, 100)}`,
    attributes: {
      "countersign.task.id": task.id,
      "countersign.task.title": toOneLine(task.spec.title),
      "countersign.status": status,
      "countersign.commit": task.commit ?? undefined,
      "gen_ai.agent.name": task.attempt?.agent,
      ...buildUsageAttributes(task),
    },
    error: status === "failed" || status === "blocked" ? toOneLine(describeTaskStatus(task)) || status : undefined,
  });
}

function note(facts: Facts, { event, after }: Transition): void {
  const { data, task, seq } = event;
  facts.now = Date.parse(event.at);
  if ("job" in data && "worker" in data) facts.answers.set(data.job, event);
  if (task === undefined) return;
  if (event.type === "task.dispatched") addTo(facts.attempts, task, { seq });
  const attempt = facts.attempts.get(task)?.at(-1);
  if (event.type !== "attempt.failed" || !attempt) return;
  const [cause] = getTask(after, task).feedback;
  attempt.error = cause ? toOneLine(formatFindingLine(cause)) : "failed";
}

export function buildTrace(transitions: Iterable<Transition>): { state: RunState; root: TraceSpan } {
  const timeline = new Timeline();
  const facts: Facts = { now: 0, answers: new Map(), attempts: new Map() };
  let last: RunState | undefined;
  for (const transition of transitions) {
    timeline.add(transition);
    note(facts, transition);
    last = transition.after;
  }
  const state = requireDefined(last, "the state");

  const byTask = new Map<string | undefined, Span[]>([
    [undefined, []],
    ...listTasks(state).map(({ id }) => [id, []] as [string, Span[]]),
  ]);
  for (const span of timeline.spans) byTask.get(span.task)?.push(span);
  const status = getRunStatus(state);
  const root = {
    name: `run ${state.run}`,
    start: Date.parse(state.started.at),
    end: facts.now,
    attributes: {
      "countersign.run": state.run,
      "countersign.plan": toOneLine(state.plan.name),
      "countersign.status": status,
      "countersign.seq": state.seq,
      "vcs.ref.head.name": nameRunBranch(state.run),
      "vcs.ref.head.revision": state.head,
      ...buildUsageAttributes(state),
    },
    error: status === "gaps" || state.phase === "halted" ? formatOutcome(state) : undefined,
    children: [
      ...listTasks(state).flatMap((task) => buildTaskSpans(task, byTask.get(task.id) ?? [], facts)),
      ...(byTask.get(undefined) ?? []).map((span) => ({ ...buildPhaseSpan(span, facts), name: nameRunJob(span) })),
    ],
  };
  return { state, root };
}
