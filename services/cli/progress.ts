import pc from "picocolors";
import { getAgentPhase } from "../../machines/orchestrator/owed.js";
import { toOneLine } from "../../src/base/text/escape.js";
import type { Event } from "../../src/events/schema.js";
import { describeAction } from "../../src/model/actions.js";
import { type Paint, formatLivePanel } from "../../src/projections/live.js";
import { describeEvent, selectSteps } from "../../src/projections/sentences.js";
import { type RunState, getTask } from "../../src/state/state.js";
import { say } from "./output.js";
import { pinPanel } from "./panel.js";

/** What someone who waits for a run sees on standard error. */
export interface Progress {
  onEvents: (events: readonly Event[], state: RunState) => void;
  close: () => void;
}

function formatProgressLine(event: Event): string {
  const sentence = toOneLine(describeEvent(event), event.type === "run.halted" ? 4000 : 300);
  return `${new Date(event.at).toTimeString().slice(0, 8)} ${sentence}`;
}

/** Prints a line for each step. On a terminal, it also keeps a panel below those lines up to date. */
export function openProgress(): Progress {
  const { stderr, env } = process;
  const paint: Paint = pc.createColors(!env.NO_COLOR);
  const entered = new Map<string, { phase: string; at: number; call?: string }>();
  let latest: RunState | undefined;
  const since = (task: string): number | undefined => entered.get(task)?.at;
  const lastCall = (task: string): string | undefined => entered.get(task)?.call;
  const draw = ({ columns, rows }: { columns: number; rows: number }): string | undefined =>
    latest && formatLivePanel(latest, { columns, rows, paint, since, lastCall, now: Date.now() });
  const close = stderr.isTTY && env.TERM !== "dumb" ? pinPanel(draw) : () => {};
  return {
    onEvents(events, state) {
      latest = state;
      const at = Date.parse(events.at(-1)?.at ?? "") || Date.now();
      for (const id of state.active) {
        const { phase, attempts } = getTask(state, id);
        if (entered.get(id)?.phase !== `${phase} ${attempts}`) entered.set(id, { phase: `${phase} ${attempts}`, at });
      }
      for (const { type, task = "", data } of events) {
        const current = entered.get(task);
        if (type === "action.audited" && current && getAgentPhase(getTask(state, task)))
          current.call = `${data.status === "approved" ? "" : "denied: "}${describeAction(data.action)}`;
      }
      const lines = selectSteps(events).map(formatProgressLine);
      if (lines.length > 0) say(lines.join("\n"));
    },
    close,
  };
}
