// The facts that a brief holds.
import type { Phase } from "../events/schema.js";
import type { Action, Proposal, Report } from "../model/agent-output.js";
import type { Finding } from "../model/findings.js";
import type { Subject } from "../model/review.js";
import type { Skill, Task } from "../model/task.js";
import type { PhaseJob } from "../protocol/messages.js";

/** One file of instructions for agents, such as AGENTS.md. */
export interface Instruction {
  path: string;
  text: string;
  /** It is one of the user's own, and not of the repository. */
  personal?: true;
}

/** All that an agent is told. It holds one task only. */
export interface Brief {
  type: "brief";
  phase: Phase | "answer" | "draft";
  run: string;
  attempt: number;
  round: number;
  model: string | null;
  task: Task;
  decisions: string[];
  assumptions: string[];
  /** The tests that were red before, and may stay red. */
  known_failures?: string[];
  upstream: PhaseJob["upstream"];
  approved: Action[];
  feedback: Finding[];
  /** The proposal that `feedback` refuses. */
  refused?: Action[];
  /** The last attempt's report, if it said ISSUES or BLOCKED. */
  last_report?: Report;
  /** What people have told this task, oldest first. */
  notes: string[];
  /** The last failed attempt's work. It is not in the checkout. */
  previous?: { commit: string; patch: string };
  /** The checkout already holds unfinished work of this attempt. */
  resumed: boolean;
  instructions?: Instruction[];
  /** The paths of further instruction files, which apply only if the agent changes certain files. */
  more_instructions?: string[];
  skills: Skill[];
  language?: string;
  /** These fields are set for a review: what is reviewed, and either the proposal or the diff with its paths. */
  subject?: Subject;
  proposal?: Proposal;
  diff?: string;
  paths?: string[];
  /** What a reviewer is asked outright. It answers each as an item of the same name. */
  questions?: string[];
  /** The question to answer, in the phase `answer`. */
  question?: string;
  draft?: PhaseJob["draft"];
  /** All of the above as text for a model. */
  prompt: string;
}

export type Facts = Omit<Brief, "type" | "prompt">;
