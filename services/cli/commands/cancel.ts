import { isInCluster } from "../../nats/folder.js";
import { sendDecision } from "../../operations/send-decision.js";
import { driveRun } from "../../runs/drive.js";
import { openForDecision, printOutcome } from "../deciding.js";
import type { RunOptions } from "../define.js";
import { say } from "../output.js";

export default async function cancel(options: RunOptions & { reason?: string }): Promise<void> {
  const deciding = await openForDecision(options);
  const { repository, files, by } = deciding;
  const { events, live } = await sendDecision(files, { kind: "cancel", by, reason: options.reason });
  // Nobody will think of resuming a cancelled run, so the work that it left is put under its refs here.
  if (!live && !isInCluster(files) && events.at(-1)?.type !== "run.finished") {
    const onEvents = (more: readonly (typeof events)[number][]): void =>
      void events.push(...more.filter(({ type }) => type !== "run.resumed"));
    await driveRun({ repository, files, signal: new AbortController().signal, onEvents, say });
  }
  printOutcome(options, deciding, { events, live });
}
