import { tellTask } from "../../operations/tell.js";
import { printDecision } from "../decision-output.js";
import type { CommonOptions } from "../define.js";

export default async function handleTell(options: CommonOptions, task: string, words: string[]): Promise<void> {
  printDecision(options, await tellTask({ ...options, task, text: words.join(" ") }));
}
