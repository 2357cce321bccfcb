import os from "node:os";
import { collectReportFacts } from "../../src/projections/report/facts.js";
import { formatPullRequest } from "../../src/projections/report/pull-request.js";
import { type RunView, buildRunView } from "../../src/projections/status.js";
import { Timeline } from "../../src/projections/timeline.js";
import { FileBlobs } from "../log/file-blobs.js";
import { readEvents } from "../log/read.js";
import { foldToLast, generateTransitions } from "../log/transitions.js";
import type { RecordOptions } from "./options.js";
import { openRecord } from "./records/open.js";

type Facts = Awaited<ReturnType<typeof collectReportFacts>>;

export interface ReportResult {
  view: RunView & Pick<Facts, "result" | "gaps"> & { markdown: string };
  facts: Facts;
}

/** Returns a run's final report. */
export async function getReport(options: RecordOptions): Promise<ReportResult> {
  const { files, source } = await openRecord(options);
  const timeline = new Timeline();
  const { after: state, event } = foldToLast(generateTransitions(readEvents(files.log)), (one) => timeline.add(one));
  const blobs = new FileBlobs(files.blobs);
  const read = (name: string): Promise<string> => blobs.get(name).then(String, () => "(its output is lost)");
  const facts = await collectReportFacts(state, timeline.spans, Date.parse(event.at), read);
  const markdown = formatPullRequest(facts, os.homedir());
  return { view: { ...buildRunView(state, source), result: facts.result, gaps: facts.gaps, markdown }, facts };
}
