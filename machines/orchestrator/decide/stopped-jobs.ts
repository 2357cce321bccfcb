// Handles jobs that end without a result. They use up no attempt, so they have limits of their own (I11).
import { LIMITS } from "../../../src/base/limits.js";
import type { DataOf } from "../../../src/events/schema.js";
import { getAttempt, isLive } from "../../../src/state/state.js";
import { owed } from "../owed.js";
import { awaitPerson } from "./attempts.js";
import { type Decision, findTaskWithJob } from "./decision.js";

type Reason = DataOf<"job.stopped">["reason"];

export function handleStoppedJob(decision: Decision, job: number, reason: Reason, outage = false): void {
  const task = findTaskWithJob(decision.state, job);
  if (!task) {
    const { validation, criteria } = decision.state;
    if (validation.job === job || criteria.job === job) decision.offer({ type: "job.stopped", data: { job, reason } });
    if (decision.state.validation.lostJobs >= LIMITS.lostJobsPerTask)
      decision.halt(describeLostWorkers("the final validation"));
    if (decision.state.criteria.lostJobs >= LIMITS.lostJobsPerTask)
      decision.halt(describeLostWorkers("the kill criteria"));
    return;
  }
  if (task.phase === "landing") return;
  const { state } = decision;
  const postponed = task.phase === "validating" && isLive(state) && !owed(state).some(({ id }) => id === job);
  const details = { ...(outage && { outage }), ...(postponed && { postponed }) };
  const after = decision.emitForTask(task, "job.stopped", { job, reason, ...details });
  if (getAttempt(task).escalated) return awaitPerson(decision, after, "action");
  if (after.lostJobs >= LIMITS.lostJobsPerTask) decision.halt(describeLostWorkers(`task ${task.id}`));
  if (after.rateLimits >= LIMITS.rateLimitsPerTask) {
    decision.halt(
      outage
        ? `Task ${task.id} could not reach its model, in ${after.rateLimits} tries. Check the network and the model's address.`
        : `Task ${task.id} hit a rate limit ${after.rateLimits} times. Check the agent's account.`,
    );
  }
}

function describeLostWorkers(what: string): string {
  return `${LIMITS.lostJobsPerTask} workers were lost while doing ${what}. Find out what kills them, such as a lack of memory.`;
}
