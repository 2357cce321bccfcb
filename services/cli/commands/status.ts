import { type Standing, readSnapshot } from "../../log/snapshot.js";
import { printResult, say } from "../output.js";
import { type RecordOptions, openRecord } from "../record.js";

/** Only a run of this repository has a snapshot: one that came with a file is not trusted, and none is left beside one. */
async function standingIn(log: string, own: boolean): Promise<Standing> {
  const snapshot = own ? readSnapshot(log) : undefined;
  if (snapshot?.current) return snapshot.standing;
  const { foldFrom, keepSnapshot, standingOf } = await import("../../runs/status.js");
  const folded = foldFrom(log, snapshot);
  if (own) keepSnapshot(log, folded);
  return standingOf(log, folded.state);
}

export default async function status(options: RecordOptions): Promise<void> {
  const { files, source } = await openRecord(options);
  const { live, view, text } = await standingIn(files.log, options.log === undefined);
  if (live && !(await import("../../nats/folder.js")).isDriven(files))
    say("No process is driving this run, so it stands still until it is resumed.");
  printResult(
    options,
    () => ({ ...view, log: source }),
    () => text,
  );
}
