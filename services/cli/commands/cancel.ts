import { cancelRun } from "../../operations/cancel.js";
import { printDecision } from "../decision-output.js";
import type { CommonOptions } from "../define.js";

export default async function handleCancel(options: CommonOptions): Promise<void> {
  printDecision(options, await cancelRun(options));
}
