import { waitText } from "../../../src/projections/waits.js";
import { approveTask } from "../../operations/approve.js";
import { printDecision } from "../decision-output.js";
import type { CommonOptions } from "../define.js";

export default async function approve(options: CommonOptions, task: string): Promise<void> {
  const { approved, ...recorded } = await approveTask({ ...options, task });
  printDecision(options, recorded, approved && waitText({ ...approved, phase: "cleared" }));
}
