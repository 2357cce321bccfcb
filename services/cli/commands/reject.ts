import { BadInput } from "../../../src/base/errors.js";
import { openForDecision, record } from "../deciding.js";
import type { RunOptions } from "../define.js";

export default async function reject(
  options: RunOptions & { reason?: string },
  task: string,
  said?: string,
): Promise<void> {
  if (said !== undefined && options.reason !== undefined) throw new BadInput("There are two reasons. Give one.");
  const deciding = await openForDecision(options);
  await record(options, deciding, { kind: "reject", by: deciding.by, task, reason: options.reason ?? said });
}
