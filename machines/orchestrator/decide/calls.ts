import { LIMITS } from "../../../src/base/limits.js";
import { clip } from "../../../src/base/text/clip.js";
import { FIXED_ANSWER } from "../../../src/briefs/instructions.js";
import { limitAction } from "../../../src/model/agent-output.js";
import { type Finding, buildVerdict } from "../../../src/model/findings.js";
import { type TaskState, getAttempt } from "../../../src/state/state.js";
import { findUsageOwner } from "../assignee.js";
import type { Input } from "../input.js";
import { getAgentPhase } from "../owed.js";
import { applyApprovals } from "./approvals.js";
import { type Decision, findTaskWithJob } from "./decision.js";

/** Logs a call that an agent makes. A repeat adds nothing: it is answered from the state. */
export function handleCall(
  decision: Decision,
  { job, number, call, findings }: Extract<Input, { type: "call" }>,
): void {
  const task = findTaskWithJob(decision.state, job);
  if (!task) return;
  const { lastCall, escalated, objections } = getAttempt(task);
  if (number <= (lastCall?.number ?? 0)) return;
  const about = { task: task.id, attempt: task.attempts };
  const place = { job, call: number };

  if (call.kind === "usage") {
    const phase = call.answering ? "answer" : getAgentPhase(task);
    const priced = decision.state.usage.cost_usd !== null;
    const booked = phase && findUsageOwner(decision.state, task, phase, call.model);
    decision.offer({ type: "usage.recorded", ...about, data: { ...place, ...call.usage, phase, ...booked } });
    const { usage, settings } = decision.state;
    if (priced && usage.cost_usd === null && settings.budget?.usd !== undefined) {
      decision.emit({ type: "budget.blind", data: { agent: booked?.agent ?? "" } });
    }
  } else if (call.kind === "question") {
    const question = clip(call.text, LIMITS.excerptChars);
    const answer = clip(call.answer ?? FIXED_ANSWER, LIMITS.excerptChars);
    decision.offer({
      type: "question.answered",
      ...about,
      data: { ...place, question, answer, told: listUnsentNotes(task) },
    });
  } else if (findings) {
    // An agent that goes on after it was told to stop gets the same answer to every call.
    const verdict = buildVerdict(
      "pre_execution",
      escalated
        ? objections
        : isWithSecondAgent(task)
          ? findings.map(denyInsteadOfEscalating)
          : applyApprovals(task, call.action, findings),
    );
    decision.offer({
      type: "action.audited",
      ...about,
      data: { ...verdict, ...place, action: limitAction(call.action), told: listUnsentNotes(task) },
    });
  }
}

function isWithSecondAgent({ phase }: TaskState): boolean {
  return phase === "reviewing" || phase === "challenging";
}

/** A reviewer's or a challenger's call is denied rather than escalated, because its work can go on without it. */
function denyInsteadOfEscalating(finding: Finding): Finding {
  return finding.severity === "escalate" ? { ...finding, severity: "deny" } : finding;
}

/** Returns the notes that came after the agent's brief and that no answer has passed on. A second agent gets none. */
function listUnsentNotes(task: TaskState): string[] | undefined {
  const since = Math.max(task.job ?? 0, getAttempt(task).heard ?? 0);
  if (isWithSecondAgent(task) || (task.notes.at(-1)?.seq ?? 0) <= since) return undefined;
  return task.notes.filter(({ seq }) => seq > since).map(({ text }) => text);
}
