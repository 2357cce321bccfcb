import os from "node:os";
import type { Event } from "../../src/events/schema.js";
import { collectReportFacts } from "../../src/projections/report/facts.js";
import { formatPullRequest } from "../../src/projections/report/pull-request.js";
import { type RunView, buildRunView } from "../../src/projections/status.js";
import { Timeline } from "../../src/projections/timeline.js";
import type { RunState } from "../../src/state/state.js";
import { FileBlobs } from "../log/file-blobs.js";
import { readEvents } from "../log/read.js";
import type { RunFiles } from "../log/store.js";
import { foldToLast, generateTransitions } from "../log/transitions.js";
import { isDriven } from "../nats/cluster-files.js";
import type { RecordOptions } from "./options.js";
import { adviseOnRun } from "./records/advice.js";
import { openRecord } from "./records/open.js";

type Facts = Awaited<ReturnType<typeof collectReportFacts>>;

export interface ReportResult {
  view: RunView & Pick<Facts, "result" | "gaps"> & { markdown: string };
  facts: Facts;
  /** What there is to say of the repository's branches. */
  note?: string;
}

/** Returns a run's final report. */
export async function getReport(options: RecordOptions): Promise<ReportResult> {
  const { files, source, openCommits } = await openRecord(options);
  const driven = options.log === undefined ? isDriven(files) : undefined;
  const { view, facts, state } = await buildReport(files, source, { driven });
  if (options.log !== undefined) return { view, facts };
  const { note, steps } = await adviseOnRun(await openCommits(), state, facts.next);
  return { view, facts: { ...facts, next: steps }, note };
}

/** With `until`, it reports on the run as it was after that event. */
export async function buildReport(
  files: RunFiles,
  source: string,
  { until = Infinity, driven }: { until?: number; driven?: boolean } = {},
): Promise<ReportResult & { state: RunState }> {
  function* generateEvents(): Generator<Event> {
    for (const event of readEvents(files.log)) if (event.seq <= until) yield event;
  }
  const timeline = new Timeline();
  const { after: state, event } = foldToLast(generateTransitions(generateEvents()), (one) => timeline.add(one));
  const blobs = new FileBlobs(files.blobs);
  const read = (name: string): Promise<string> => blobs.get(name).then(String, () => "(its output is lost)");
  const facts = await collectReportFacts(state, timeline.spans, Date.parse(event.at), read, driven);
  const markdown = formatPullRequest(facts, os.homedir());
  return { view: { ...buildRunView(state, source), result: facts.result, gaps: facts.gaps, markdown }, facts, state };
}
