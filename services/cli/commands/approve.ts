import { formatWait } from "../../../src/projections/waits.js";
import { approveTask } from "../../operations/approve.js";
import { printDecision } from "../decision-output.js";
import type { CommonOptions } from "../define.js";

export default async function handleApprove(options: CommonOptions, task: string): Promise<void> {
  const { approved, ...recorded } = await approveTask({ ...options, task });
  printDecision(options, recorded, approved && formatWait({ ...approved, phase: "cleared" }));
}
