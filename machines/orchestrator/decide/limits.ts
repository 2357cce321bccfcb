// Enforces the budget, `max_wait` and a fork's pause. Each can make a run wait, and none stops work that is under way.
import { listSome } from "../../../src/base/text/clip.js";
import type { DataOf } from "../../../src/events/schema.js";
import { describeSpentBudget } from "../../../src/state/budget.js";
import { isFinished } from "../../../src/state/state.js";
import { findFirstLimitEnd, findWaitDeadline } from "../owed.js";
import { isClosed } from "./criteria.js";
import type { Decision } from "./decision.js";

export function changeLimits(decision: Decision, data: DataOf<"limits.changed">): void {
  const { budget, max_wait } = decision.state.settings;
  const same = budget?.usd === data.budget?.usd && budget?.tokens === data.budget?.tokens && max_wait === data.max_wait;
  if (!same && !isFinished(decision.state)) decision.emit({ type: "limits.changed", data });
}

export function enforceLimits(decision: Decision): void {
  const { state, now } = decision;
  if (state.phase !== "running" || state.keeping.length > 0) return;
  const idle = state.active.length + state.criteria.due.length === 0;
  const held = idle && state.ready.length > 0 && !isClosed(state);
  if (held && state.forked?.paused) {
    const reason = "The tasks that were not done yet start when the run is resumed.";
    return decision.emit({ type: "run.waiting", data: { reason, for_tasks: false } });
  }
  const spent = held && describeSpentBudget(state);
  if (spent) {
    const reason = `The budget is spent: ${spent}. Raise \`budget\` in the config, then resume.`;
    return decision.emit({ type: "run.waiting", data: { reason, for_tasks: false } });
  }
  const waking = findFirstLimitEnd(state);
  if (!waking) return;
  const { agents, until } = waking;
  const resting = `Every account of ${listSome(agents)} rests until ${new Date(until).toISOString()}.`;
  if (state.rest?.until !== until) {
    decision.emit({ type: "run.resting", data: { reason: resting, since: state.rest?.since ?? now, until } });
  } else if (now >= (findWaitDeadline(state) ?? Infinity)) {
    const reason = `${resting} The run has waited its --max-wait of ${state.settings.max_wait}; resume it then.`;
    decision.emit({ type: "run.waiting", data: { reason, for_tasks: false } });
  }
}
