import { retryTask } from "../../operations/retry.js";
import { printDecision } from "../decision-output.js";
import type { CommonOptions } from "../define.js";

export default async function handleRetry(options: CommonOptions, [task, ...others]: string[]): Promise<void> {
  printDecision(options, await retryTask({ ...options, task, others }));
}
