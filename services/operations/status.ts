import { adviseOnBranches, formatAdvice } from "../../src/projections/branches.js";
import type { RunView } from "../../src/projections/status.js";
import { readStanding } from "../git/standing.js";
import { type StatusSummary, readSnapshot } from "../log/snapshot.js";
import type { RecordOptions } from "./options.js";
import { openRecord } from "./records/open.js";

/** Only a run of this repository uses a snapshot. One that came with a file is not trusted, and none is written there. */
async function readStatus(log: string, own: boolean): Promise<StatusSummary> {
  const snapshot = own ? readSnapshot(log) : undefined;
  if (snapshot?.current) return snapshot.summary;
  const { foldFrom, keepSnapshot, summariseStatus } = await import("../runs/status.js");
  const folded = foldFrom(log, snapshot);
  if (own) keepSnapshot(log, folded);
  return summariseStatus(log, folded.state);
}

/** Returns the state of a run and its tasks. The text comes with it, because a snapshot holds both. */
export async function getStatus(options: RecordOptions & { json?: boolean }): Promise<{ view: RunView; text: string }> {
  const { files, source, openCommits } = await openRecord(options);
  const { live, view, wordings, from } = await readStatus(files.log, options.log === undefined);
  const driven = live && (await import("../nats/cluster-files.js")).isDriven(files);
  if (live && !driven) options.onNotice?.("No process is driving this run, so it stands still until it is resumed.");
  const { text, steps } = driven ? wordings.driven : wordings.still;
  const asksGit = options.log === undefined && from !== null && !options.json;
  const standing = asksGit ? await readStanding(await openCommits(), { ...view, from, driven }) : undefined;
  const advice = formatAdvice(adviseOnBranches(view.run, steps, standing));
  return { view: { ...view, log: source }, text: `${text}\n\n${advice}` };
}
