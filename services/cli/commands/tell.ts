import { openForDecision, record } from "../deciding.js";
import type { RunOptions } from "../define.js";

export default async function tell(options: RunOptions, task: string, words: string[]): Promise<void> {
  const deciding = await openForDecision(options);
  await record(options, deciding, { kind: "tell", by: deciding.by, task, text: words.join(" ") });
}
