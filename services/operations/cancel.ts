import { isInCluster } from "../nats/cluster-files.js";
import { driveRun } from "../runs/drive.js";
import { type RecordedDecision, describeDecision, openForDecision } from "./decisions/record-decision.js";
import { sendDecision } from "./decisions/send-decision.js";
import { type RunOptions, ignoreNotice } from "./options.js";

/** Stops a run for good, and keeps its work. */
export async function cancelRun(options: RunOptions & { reason?: string }): Promise<RecordedDecision> {
  const { onNotice: say = ignoreNotice } = options;
  const { repository, files, by } = await openForDecision(options);
  const { events, live } = await sendDecision(files, { kind: "cancel", by, reason: options.reason });
  // A cancelled run is not resumed, so its remaining work is saved under its refs here.
  if (!live && !isInCluster(files) && events.at(-1)?.type !== "run.finished") {
    const onEvents = (more: readonly (typeof events)[number][]): void =>
      void events.push(...more.filter(({ type }) => type !== "run.resumed"));
    await driveRun({ repository, files, signal: new AbortController().signal, onEvents, say });
  }
  return describeDecision(files, { events, live });
}
