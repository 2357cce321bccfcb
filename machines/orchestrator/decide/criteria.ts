// Checks the plan's kill criteria. Each landing is checked before anything new starts; after a failure, nothing does.
import { shortenHash } from "../../../src/base/text/clip.js";
import { type Evidence, type Finding, limitFindings, selectObjections } from "../../../src/model/findings.js";
import { type RunState, listTasks } from "../../../src/state/state.js";
import type { Decision } from "./decision.js";

/** Whether nothing new is to start, unless a person reopens the run. */
export function isClosed({ cancelled, criteria }: RunState): boolean {
  return cancelled !== undefined || criteria.findings.length > 0;
}

/** Starts a check if one is due. With `atTheEnd`, no landing will follow, so stale criteria are checked on the head. */
export function checkCriteria(decision: Decision, atTheEnd = false): boolean {
  const { criteria, plan, head: tip, phase } = decision.state;
  const [head = atTheEnd && criteria.stale ? tip : undefined] = criteria.due;
  const commands = plan.kill_criteria ?? [];
  if (head === undefined || commands.length === 0 || criteria.job !== null) return false;
  if (phase !== "running" || isClosed(decision.state)) return false;
  decision.emit({ type: "criteria.started", data: { commands, head } });
  return true;
}

function describeCheckedHead(state: RunState): string {
  const [head = ""] = state.criteria.due;
  const task = listTasks(state).find(({ commit }) => commit === head);
  return `That was at ${shortenHash(head)}${task ? `, where task ${task.id} landed` : ""}.`;
}

export function handleCriteriaResult(
  decision: Decision,
  jobInfo: { job: number; worker: string; ms: number },
  result: { findings: Finding[]; evidence: Evidence[] },
): void {
  const findings = limitFindings(selectObjections(result.findings)).map((finding) => ({
    ...finding,
    rule: "kill-criteria",
    message: `${finding.message} ${describeCheckedHead(decision.state)}`,
  }));
  const status = findings.length > 0 ? "failed" : "passed";
  decision.emit({ type: "criteria.finished", data: { ...jobInfo, status, findings, evidence: result.evidence } });
}
