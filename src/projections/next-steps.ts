// Suggests the commands that a person can run next.
import { shortenHash } from "../base/text/clip.js";
import { quoteForShell } from "../base/text/escape.js";
import { nameRunBranch } from "../model/refs.js";
import { type RunState, type TaskState, isFinished, listTasks } from "../state/state.js";

export interface Step {
  command: string;
  why: string;
}

/** `countersign VERB [TASK] --run ID`, safe to paste whatever the task's id holds. */
export function formatCommand(state: RunState, verb: string, task?: string): string {
  if (task === undefined) return `countersign ${verb} --run ${state.run}`;
  const word = quoteForShell(task);
  return `countersign ${verb} ${task.startsWith("-") ? `--run ${state.run} -- ${word}` : `${word} --run ${state.run}`}`;
}

export function needsAttention({ phase }: TaskState): boolean {
  return phase === "failed" || phase === "blocked" || phase === "waiting";
}

/** Builds `countersign VERB TASK` with more arguments, which must come before a `--`. */
function formatCommandWith(state: RunState, verb: string, task: string, words: string): string {
  return task.startsWith("-")
    ? formatCommand(state, `${verb} ${words}`, task)
    : `${formatCommand(state, verb, task)} ${words}`;
}

/** What a person can decide about a task. */
function listDecisionSteps(state: RunState, { id, phase, waiting, kept, spec }: TaskState): Step[] {
  if (state.cancelled || state.started.conversation || state.criteria.findings.length > 0) return [];
  if (phase !== "waiting") {
    const again =
      spec.run === undefined ? formatCommandWith(state, "retry", id, "--note TEXT") : formatCommand(state, "retry", id);
    const byHand = {
      command: formatCommandWith(state, "retry", id, "--from REF"),
      why: "or hand in a fix made on the kept work",
    };
    return [{ command: again, why: "give it new attempts" }, ...(kept.length > 0 ? [byHand] : [])];
  }
  const effect =
    { result: "waive that, and gate it again", amendment: "accept it" }[waiting?.on as string] ?? "let it run, once";
  const done = { command: formatCommandWith(state, "approve", id, "--done"), why: "or say that you ran it yourself" };
  return [
    { command: formatCommand(state, "approve", id), why: effect },
    ...(waiting?.on === "launch" && spec.human_gate ? [done] : []),
    { command: formatCommandWith(state, "reject", id, "--reason TEXT"), why: "or fail the task" },
  ];
}

export function suggestStepsForTask(state: RunState, task: TaskState): Step[] {
  if (task.phase === "done" && task.commit !== null)
    return [{ command: `git show ${shortenHash(task.commit)}`, why: "see its commit" }];
  if (task.heldUpBy !== undefined)
    return [{ command: formatCommand(state, "show", task.heldUpBy), why: "see what held it up" }];
  const steps = task.kept.slice(-1).map((ref) => ({ command: `git show ${ref}`, why: "see the work that was kept" }));
  if (needsAttention(task)) return [...steps, ...listDecisionSteps(state, task)];
  return isFinished(state) ? steps : [...steps, { command: formatCommand(state, "resume"), why: "go on with the run" }];
}

/** The step that lifts a kill criterion's stop. */
export function suggestAmendStep(state: RunState): Step {
  const command = `countersign amend ${quoteForShell(state.started.source.file)} --run ${state.run}`;
  return { command, why: "go on, once you have changed the plan" };
}

export function suggestStepsForRun(state: RunState): Step[] {
  const branch = nameRunBranch(state.run);
  const steps = listTasks(state)
    .filter(needsAttention)
    .slice(0, 3)
    .map(({ id, phase }) => ({
      command: formatCommand(state, "show", id),
      why: `see why it ${phase === "failed" ? "" : "is "}${phase}`,
    }));
  const waiting = listTasks(state).find(({ phase }) => phase === "waiting");
  if (waiting) steps.push(...listDecisionSteps(state, waiting).slice(0, 1));
  if (!isFinished(state)) return [...steps, { command: formatCommand(state, "resume"), why: "go on" }];
  if (state.criteria.findings.length > 0 && !state.cancelled) steps.push(suggestAmendStep(state));
  steps.push({ command: formatCommand(state, "report"), why: "read the report" });
  if (state.cancelled) {
    steps.push({ command: `countersign run ${quoteForShell(state.started.source.file)} --new`, why: "start again" });
  }
  if (state.head !== state.started.base && state.validation.status === "passed") {
    steps.push({
      command: `git merge ${branch}`,
      why: state.phase === "done" ? "take the work" : "take the tasks that landed",
    });
  }
  return steps;
}

export function formatSteps(steps: readonly Step[]): string {
  const width = Math.min(60, Math.max(0, ...steps.map(({ command }) => command.length)));
  return steps.length > 0
    ? `Next:\n${steps.map(({ command, why }) => `  ${command.padEnd(width)}  # ${why}`).join("\n")}`
    : "";
}
