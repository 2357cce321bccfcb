// What the page asks of the server, by path, and what it gets. The page imports these types and nothing else from here.
import type { Advice } from "../../src/projections/branches.js";
import type { TranscriptEntry, TranscriptLabel } from "../../src/model/transcript.js";
import type { TaskDetail, Verb } from "../../src/projections/dashboard/detail.js";
import type { Overview } from "../../src/projections/dashboard/overview.js";
import type { Span } from "../../src/projections/spans.js";
import type { Member } from "../nats/members.js";

export interface LatestState {
  run: string;
  /** The runs' ids, the latest first. */
  runs: string[];
  /** The number of the last event. */
  last: number;
  /** This is true while a process drives the run. */
  driven: boolean;
  /** This is true if the run was read from a file, so that nothing can be decided. */
  readOnly: boolean;
  damage?: string;
}

export interface Mark {
  seq: number;
  kind: "done" | "failed" | "waiting";
}

export interface RunTimeline {
  /** In these spans, `task` is the task's key and not its id. */
  spans: Span[];
  marks: Mark[];
  /** The time of the last event. */
  until: number;
}

/** The last entries of each running task's transcript, by the task's key. */
export type Activity = Record<string, TranscriptEntry[]>;

export interface Answers {
  pulse: LatestState;
  overview: Overview;
  /** What a person can do next with the run, given the repository's branches as they are now. */
  advice: Advice;
  course: RunTimeline;
  task: (TaskDetail & { transcripts: TranscriptLabel[] }) | null;
  activity: Activity;
  /** `start` is the `before` that asks for the earlier entries. It is 0 if there are none. */
  transcript: { entries: TranscriptEntry[]; start: number };
  blob: { text: string };
  /** The diff of an attempt's saved work. */
  work: { text: string };
  members: Member[];
}

export interface Choice {
  run: string;
  task: string;
  verb: Verb;
  /** The event that the page showed. */
  at: number;
  words: string;
}

export interface ChoiceReply {
  message: string;
}
