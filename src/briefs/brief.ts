import type { Phase } from "../events/schema.js";
import type { Action, Proposal } from "../model/agent-output.js";
import type { Finding } from "../model/findings.js";
import type { Subject } from "../model/review.js";
import { type Skill, TIERS, type Task } from "../model/task.js";
import type { PhaseJob } from "../protocol/messages.js";
import { promptOf } from "./prompt.js";
import { answerPrompt, reviewPrompt } from "./review-and-answer.js";

/** One of the repository's instruction files, such as AGENTS.md. */
export interface Instruction {
  path: string;
  text: string;
}

/** All that an agent is told. It holds one task only. */
export interface Brief {
  type: "brief";
  phase: Phase | "answer";
  run: string;
  attempt: number;
  round: number;
  model: string | null;
  task: Task;
  decisions: string[];
  assumptions: string[];
  upstream: PhaseJob["upstream"];
  approved: Action[];
  feedback: Finding[];
  /** What people have told this task, oldest first. */
  notes: string[];
  /** The last failed attempt's work. It is not in the checkout. */
  previous?: { commit: string; patch: string };
  /** The checkout already holds unfinished work of this attempt. */
  resumed: boolean;
  instructions?: Instruction[];
  skills: Skill[];
  language?: string;
  /** These fields are set for a review: what is reviewed, and either the proposal or the diff with its paths. */
  subject?: Subject;
  proposal?: Proposal;
  diff?: string;
  paths?: string[];
  /** The question to answer, in the phase `answer`. */
  question?: string;
  /** All of the above as text for a model. */
  prompt: string;
}

export type Facts = Omit<Brief, "type" | "prompt">;

export interface BriefExtras extends Pick<
  Brief,
  "previous" | "resumed" | "instructions" | "diff" | "paths" | "question"
> {
  /** Returns the harness's instructions on how to hand in the answer. */
  closing: (facts: Facts) => string;
}

export function briefFor(job: PhaseJob, { closing, ...extras }: BriefExtras): Brief {
  const { run, attempt, round, task, decisions, assumptions, upstream, approved, feedback } = job;
  const phase = extras.question === undefined ? job.phase : "answer";
  const model = task.model?.[TIERS[phase]] ?? null;
  const facts: Facts = {
    phase,
    run,
    attempt,
    round,
    model,
    task,
    decisions,
    assumptions,
    upstream,
    approved,
    feedback,
    notes: job.notes ?? [],
    skills: job.skills,
    language: job.settings.language,
    subject: job.subject,
    proposal: job.proposal,
    ...extras,
  };
  const last = closing(facts);
  const prompt =
    phase === "review"
      ? reviewPrompt(facts, last)
      : phase === "answer"
        ? answerPrompt(facts, last)
        : promptOf({ ...facts, phase }, last);
  return { type: "brief", ...facts, prompt };
}
