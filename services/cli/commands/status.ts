import { type StatusSummary, readSnapshot } from "../../log/snapshot.js";
import { printResult, say } from "../output.js";
import { type RecordOptions, openRecord } from "../record.js";

/** Only a run of this repository has a snapshot: one that came with a file is not trusted, and none is left beside one. */
async function readStatus(log: string, own: boolean): Promise<StatusSummary> {
  const snapshot = own ? readSnapshot(log) : undefined;
  if (snapshot?.current) return snapshot.standing;
  const { foldFrom, keepSnapshot, summariseStatus: standingOf } = await import("../../runs/status.js");
  const folded = foldFrom(log, snapshot);
  if (own) keepSnapshot(log, folded);
  return standingOf(log, folded.state);
}

export default async function status(options: RecordOptions): Promise<void> {
  const { files, source } = await openRecord(options);
  const { live, view, text } = await readStatus(files.log, options.log === undefined);
  if (live && !(await import("../../nats/folder.js")).isDriven(files))
    say("No process is driving this run, so it stands still until it is resumed.");
  printResult(
    options,
    () => ({ ...view, log: source }),
    () => text,
  );
}
