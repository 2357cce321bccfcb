import os from "node:os";
import { reportFacts } from "../../../src/projections/report/facts.js";
import { pullRequestText } from "../../../src/projections/report/pull-request.js";
import { reportText } from "../../../src/projections/report/terminal.js";
import { runView } from "../../../src/projections/status.js";
import { Timeline } from "../../../src/projections/timeline.js";
import { FileBlobs } from "../../log/file-blobs.js";
import { readEvents } from "../../log/read.js";
import { lastOf, transitionsOf } from "../../log/transitions.js";
import { printResult } from "../output.js";
import { type RecordOptions, openRecord } from "../record.js";

export default async function report(options: RecordOptions & { markdown?: boolean }): Promise<void> {
  const { files, source } = await openRecord(options);
  const timeline = new Timeline();
  const { after: state, event } = lastOf(transitionsOf(readEvents(files.log)), (one) => timeline.add(one));
  const blobs = new FileBlobs(files.blobs);
  const read = (name: string): Promise<string> => blobs.get(name).then(String, () => "(its output is lost)");
  const facts = await reportFacts(state, timeline.spans, Date.parse(event.at), read);
  const markdown = (): string => pullRequestText(facts, os.homedir());
  printResult(
    options,
    () => ({ ...runView(state, source), result: facts.result, gaps: facts.gaps, markdown: markdown() }),
    () => (options.markdown ? markdown() : reportText(facts)),
  );
}
