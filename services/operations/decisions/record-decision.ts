// The steps that are shared by all operations that record a person's decision.
import type { Event } from "../../../src/events/schema.js";
import { formatCommand } from "../../../src/projections/next-steps.js";
import type { Step } from "../../../src/projections/step-list.js";
import type { PersonDecision } from "../../../src/protocol/decision.js";
import { type RunState, isLive } from "../../../src/state/state.js";
import type { Repository } from "../../git/repository.js";
import { loadLog } from "../../log/read.js";
import type { RunFiles } from "../../log/store.js";
import type { RunOptions } from "../options.js";
import { openPlannedRun } from "../records/open.js";
import { type Delivered, identifyPerson, sendDecision } from "./send-decision.js";

export interface DecisionTarget {
  repository: Repository;
  files: RunFiles;
  /** The run's state before the decision. */
  state: RunState;
  /** The person who decides. */
  by: string;
}

export interface TaskOptions extends RunOptions {
  task: string;
}

export interface WaitingTaskOptions extends TaskOptions {
  /** The number of the `task.waiting` event that the person saw. If the task has moved on, the decision is refused. */
  seen?: number;
}

export interface RecordedDecision {
  view: { run: string; seq: number; live: boolean; next: Step[] };
  /** The events that the decision caused. */
  events: Event[];
  /** The run's state after the decision. */
  state: RunState;
}

export async function openForDecision(options: RunOptions): Promise<DecisionTarget> {
  const { repository, files } = await openPlannedRun(options);
  const { state } = loadLog(files.log);
  return { repository, files, state, by: await identifyPerson(repository) };
}

export function describeDecision(files: RunFiles, { events, live }: Delivered): RecordedDecision {
  const { state } = loadLog(files.log);
  const next = !live && isLive(state) ? [{ command: formatCommand(state, "resume"), why: "go on" }] : [];
  return { view: { run: state.run, seq: events.at(-1)?.seq ?? state.seq, live, next }, events, state };
}

export async function submitDecision(files: RunFiles, decision: PersonDecision): Promise<RecordedDecision> {
  return describeDecision(files, await sendDecision(files, decision));
}
