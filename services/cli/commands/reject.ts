import { BadInput } from "../../../src/base/errors.js";
import { rejectTask } from "../../operations/reject.js";
import { printDecision } from "../decision-output.js";
import type { CommonOptions } from "../define.js";

export default async function handleReject(
  options: CommonOptions & { reason?: string },
  task: string,
  reason?: string,
): Promise<void> {
  if (reason !== undefined && options.reason !== undefined) throw new BadInput("There are two reasons. Give one.");
  printDecision(options, await rejectTask({ ...options, task, reason: options.reason ?? reason }));
}
