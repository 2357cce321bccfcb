import { TIERS } from "../model/task.js";
import type { PhaseJob } from "../protocol/messages.js";
import { buildChallengePrompt } from "./challenge.js";
import { buildDraftPrompt } from "./draft.js";
import type { Brief, Facts } from "./facts.js";
import { type Told, buildPrompt } from "./prompt.js";
import { buildAnswerPrompt, buildReviewPrompt } from "./review-and-answer.js";

export interface BriefExtras extends Pick<
  Brief,
  "previous" | "resumed" | "instructions" | "more_instructions" | "diff" | "paths" | "question"
> {
  /** Returns the harness's instructions on how to hand in the answer. */
  closing: (facts: Facts, continues: boolean) => string;
  /** Set when the phase continues a conversation. The prompt then leaves out what that has been told. */
  told?: Told;
}

export function buildBrief(job: PhaseJob, { closing, told, ...extras }: BriefExtras): Brief {
  const { run, attempt, round, task, decisions, assumptions, upstream, approved, feedback } = job;
  const phase = extras.question !== undefined ? "answer" : job.draft ? "draft" : job.phase;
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
    known_failures: job.known_failures,
    upstream,
    approved,
    feedback,
    refused: job.refused,
    last_report: job.last_report,
    notes: job.notes ?? [],
    skills: job.skills,
    language: job.settings.language,
    subject: job.subject,
    proposal: job.proposal,
    questions: job.questions,
    draft: job.draft,
    ...extras,
  };
  return { type: "brief", ...facts, prompt: buildPhasePrompt(facts, closing(facts, told !== undefined), told) };
}

function buildPhasePrompt(facts: Facts, closing: string, told?: Told): string {
  const { phase } = facts;
  if (phase === "draft") return buildDraftPrompt(facts, closing);
  if (phase === "review") return buildReviewPrompt(facts, closing);
  if (phase === "challenge") return buildChallengePrompt(facts, closing);
  return phase === "answer" ? buildAnswerPrompt(facts, closing) : buildPrompt({ ...facts, phase }, closing, told);
}
