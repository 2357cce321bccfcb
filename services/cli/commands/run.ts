import { runPlan } from "../../operations/run.js";
import { confirmPlan } from "../confirm.js";
import type { CommonOptions } from "../define.js";
import { followRun } from "../follow.js";

export default function handleRun(options: CommonOptions, file: string): Promise<number> {
  return followRun(options, (callbacks) =>
    runPlan({ ...options, ...callbacks, plan: file, confirmStart: (plan) => confirmPlan(plan, callbacks.signal) }),
  );
}
