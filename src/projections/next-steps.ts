// Suggests the commands that a person can run next.
import { shortenHash } from "../base/text/clip.js";
import { quoteForShell } from "../base/text/escape.js";
import { type RunState, type TaskState, isFinished, isLive, listTasks } from "../state/state.js";
import { isCuredInPlan } from "./cures.js";
import { type Step, formatMergeCommand } from "./step-list.js";

/** `countersign VERB [TASK] --run ID`, safe to paste whatever the task's id holds. */
export function formatCommand(state: RunState, verb: string, task?: string): string {
  if (task === undefined) return `countersign ${verb} --run ${state.run}`;
  const word = quoteForShell(task);
  return `countersign ${verb} ${task.startsWith("-") ? `--run ${state.run} -- ${word}` : `${word} --run ${state.run}`}`;
}

/** A run that stopped for its config or a policy would stop again without `--reload`. */
export function formatResumeCommand(state: RunState): string {
  const needsReload = state.phase === "halted" && state.reason?.includes("resume --reload");
  return formatCommand(state, needsReload ? "resume --reload" : "resume");
}

export function needsAttention({ phase }: TaskState): boolean {
  return phase === "failed" || phase === "blocked" || phase === "waiting";
}

/** Builds `countersign VERB TASK` with more arguments, which must come before a `--`. */
export function formatCommandWith(state: RunState, verb: string, task: string, words: string): string {
  return task.startsWith("-")
    ? formatCommand(state, `${verb} ${words}`, task)
    : `${formatCommand(state, verb, task)} ${words}`;
}

function takesDecisions({ cancelled, started, criteria }: RunState): boolean {
  return !cancelled && !started.conversation && criteria.findings.length === 0;
}

/** What a person can decide about a task. */
function listDecisionSteps(state: RunState, { id, phase, waiting, kept, spec, feedback }: TaskState): Step[] {
  if (!takesDecisions(state)) return [];
  if (phase !== "waiting") {
    const again =
      spec.run === undefined ? formatCommandWith(state, "retry", id, "--note TEXT") : formatCommand(state, "retry", id);
    const byHand = {
      command: formatCommandWith(state, "retry", id, "--from REF"),
      why: "or hand in a fix made on the kept work",
    };
    const amend = { ...suggestAmendStep(state), why: "or try again once you have changed the plan" };
    return [
      { command: again, why: "give it new attempts" },
      ...(spec.run !== undefined || feedback.some(isCuredInPlan) ? [amend] : []),
      ...(kept.length > 0 ? [byHand] : []),
    ];
  }
  const effect =
    { result: "waive the objections, and gate it again", amendment: "accept it" }[waiting?.on as string] ??
    "let it run, once";
  const done = { command: formatCommandWith(state, "approve", id, "--done"), why: "or say that you ran it yourself" };
  return [
    { command: formatCommand(state, "approve", id), why: effect },
    ...(waiting?.on === "launch" && spec.human_gate ? [done] : []),
    ...(waiting?.on === "result" && spec.run === undefined
      ? [{ command: formatCommandWith(state, "retry", id, "--note TEXT"), why: "or have it done again" }]
      : []),
    { command: formatCommandWith(state, "reject", id, "--reason TEXT"), why: "or fail the task" },
  ];
}

/** Returns the failed and blocked tasks, which are those that `retry --all` takes. */
export function listFailedTasks(state: RunState): TaskState[] {
  return listTasks(state).filter(({ phase, spec }) => (phase === "failed" || phase === "blocked") && !spec.omitted);
}

/** `driven` says that a process has the run, which then needs no `resume`. */
export function suggestStepsForTask(state: RunState, task: TaskState, driven?: boolean): Step[] {
  if (task.phase === "done" && task.commit !== null)
    return [{ command: `git show ${shortenHash(task.commit)}`, why: "see its commit" }];
  if (task.heldUpBy !== undefined)
    return [{ command: formatCommand(state, "show", task.heldUpBy), why: "see what held it up" }];
  const steps = task.kept.slice(-1).map((ref) => ({ command: `git show ${ref}`, why: "see the work that was kept" }));
  if (needsAttention(task)) return [...steps, ...listDecisionSteps(state, task)];
  if (isFinished(state)) return steps;
  return [
    ...steps,
    driven ? suggestTailStep(state, task.id) : { command: formatResumeCommand(state), why: "go on with the run" },
  ];
}

function suggestTailStep(state: RunState, task: string): Step {
  return { command: formatCommand(state, "tail", task), why: "watch it work" };
}

/** The step that applies a changed plan, and lifts a kill criterion's stop. */
export function suggestAmendStep(state: RunState): Step {
  const command = `countersign amend ${quoteForShell(state.started.source.file)} --run ${state.run}`;
  return { command, why: "go on, once you have changed the plan" };
}

export function suggestStepsForRun(state: RunState, driven?: boolean): Step[] {
  const steps = listTasks(state)
    .filter(needsAttention)
    .slice(0, 3)
    .map(({ id, phase }) => ({
      command: formatCommand(state, "show", id),
      why: `see why it ${phase === "failed" ? "" : "is "}${phase}`,
    }));
  const waiting = listTasks(state).find(({ phase }) => phase === "waiting");
  if (waiting) steps.push(...listDecisionSteps(state, waiting).slice(0, 1));
  if (listFailedTasks(state).length > 1 && takesDecisions(state))
    steps.push({ command: formatCommand(state, "retry --all"), why: "give the failed tasks new attempts" });
  if (driven && isLive(state)) return [...steps, ...state.active.slice(0, 1).map((id) => suggestTailStep(state, id))];
  if (!isFinished(state))
    return [...steps, { command: formatResumeCommand(state), why: waiting ? "then go on" : "go on" }];
  if (state.criteria.findings.length > 0 && !state.cancelled) steps.push(suggestAmendStep(state));
  steps.push({ command: formatCommand(state, "report"), why: "read the report" });
  if (state.cancelled) {
    steps.push({ command: `countersign run ${quoteForShell(state.started.source.file)} --new`, why: "start again" });
  }
  if (state.head !== state.started.base && state.validation.status === "passed") {
    steps.push({
      command: formatMergeCommand(state.run),
      why: state.phase === "done" ? "take the work" : "take the tasks that landed",
    });
  }
  return steps;
}
