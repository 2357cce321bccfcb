import type { TranscriptLabel } from "../../src/model/transcript.js";
import type { RunFiles } from "../log/store.js";
import { type PageRange, type TranscriptPage, TranscriptStore } from "../transcripts/store.js";

export type TranscriptQuery = PageRange & {
  task: string;
  /** The job whose transcript is read. The default is the task's latest. */
  job?: number;
};

export interface TaskTranscript extends TranscriptPage {
  /** All of the task's transcripts, oldest first. There is one for each phase that an agent or a command ran. */
  labels: TranscriptLabel[];
  /** The one that the page is from. Without it, there is no such transcript yet, and the page is empty. */
  label?: TranscriptLabel;
}

/** Reads one bounded page of what a task's agent or command said and did. The text is masked, but not escaped. */
export function readTranscript(files: Pick<RunFiles, "folder">, query: TranscriptQuery): TaskTranscript {
  const store = new TranscriptStore(files);
  const labels = store.list(query.task);
  const label = labels.findLast(({ job }) => job === (query.job ?? job));
  return { labels, label, ...(label ? store.read(label, query) : { entries: [], start: 0, next: 0, size: 0 }) };
}
