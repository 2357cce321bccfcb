import { doGoal } from "../../operations/do.js";
import { confirm, confirmPlan } from "../confirm.js";
import type { CommonOptions } from "../define.js";
import { followRun } from "../follow.js";

export default function handleDo(options: CommonOptions, goal?: string): Promise<number> {
  return followRun(options, (callbacks) =>
    doGoal({
      ...options,
      ...callbacks,
      goal,
      confirm: (question) => confirm(question, callbacks.signal),
      confirmStart: (plan) => confirmPlan(plan, callbacks.signal),
    }),
  );
}
