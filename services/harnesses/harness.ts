// The one interface behind which every agent program is driven.
import * as z from "zod";
import type { Cloud } from "../../src/agents/spec.js";
import type { Brief, Facts } from "../../src/briefs/facts.js";
import { type Action, type Usage, proposalSchema, reportSchema } from "../../src/model/agent-output.js";
import { deny } from "../../src/model/findings.js";
import { reviewSchema } from "../../src/model/review.js";
import type { Agent } from "../../src/model/settings.js";
import { type Answer, type Outcome, draftedSchema } from "../../src/protocol/messages.js";
import type { Child, ProcessResult, Program } from "../process/launch.js";
import type { View } from "./paths.js";
import type { SettingsFile } from "./settings-files.js";

/** A harness's part in keeping an attempt's conversation. conversation.ts explains each member. */
export interface ConversationAccess {
  /** At the start of a phase, this is set only if the phase continues a conversation. */
  id?: string;
  readonly folder: string;
  claim(file: string): void;
  subtractEarlier(totals: Usage): Usage;
}

/** One phase of one agent. */
export interface Session extends View {
  agent: Agent;
  /** The account's name. It is absent for an agent that lists no accounts. */
  account?: string;
  brief: Brief;
  /** The environment that the program will have. */
  env: Readonly<Record<string, string | undefined>>;
  /** Where a built-in agent keeps this account's login. */
  loginFolder: string;
  /** The team's and the user's settings for this program, without those that are ignored. */
  settings: readonly SettingsFile[];
  conversation: ConversationAccess;
  /** The folder for package managers' caches, and the config's `writable`. */
  caches: string;
  writable: readonly string[];
  /** When the phase began, by the clock that gives files their times. */
  startedAt: number;
  /** Adds variables from the user's settings, unless the agent's entry sets them. Keys among them are masked. */
  addVariables(variables: Record<string, string>): void;
  /** Lets the program read the user's logins to these clouds. */
  useClouds(clouds: readonly Cloud[]): void;
  /** Starts the agent's program in the checkout, with its account's environment. It is stopped when the phase is over. */
  launch(program: Program): Child;
  /** Runs a program to its end before the phase's own is started. */
  tryOut(program: Program, input: string): Promise<ProcessResult>;
  /** Registers an action to run after the program has ended, however the phase ends. Actions run in reverse order. */
  defer(action: () => Promise<void> | void): void;
  /** Asks whether a call may be made. If this rejects, the call must not be made. */
  audit(action: Action): Promise<Answer>;
  ask(question: string): Promise<string>;
  recordUsage(usage: Usage): Promise<void>;
  /** Records the model that really answered. */
  recordModel(model: string): void;
}

/** Thrown through a harness to end its phase, and its program, at once. */
export class PhaseOver extends Error {
  constructor(readonly outcome: Outcome) {
    super(outcome.kind);
  }
}

export interface Harness {
  /** Returns the end of the prompt, which says how to hand in the answer. `continues` is set within a conversation. */
  closing: (facts: Facts, continues: boolean) => string;
  /** Whether a file outside the checkout holds this phase's own output, which the program tells its model to read. */
  isOwnOutput?: (session: Session, file: string) => boolean;
  /** For `doctor`: describes a program that was just started, without calling a model. It rejects if that is unusable. */
  greet?: (child: Child) => Promise<string>;
  /** Runs the phase. Undefined means that the program ended without an answer. */
  run(session: Session): Promise<Outcome | undefined>;
}

const ANSWER_KINDS = {
  propose: "proposal",
  execute: "report",
  evidence: "report",
  challenge: "report",
  review: "review",
  answer: "answer",
  draft: "plan",
} as const;
export type AnswerKind = (typeof ANSWER_KINDS)[Brief["phase"]];

/** The kind of answer that a phase must end with. */
export function getAnswerKind(phase: Brief["phase"]): AnswerKind {
  return ANSWER_KINDS[phase];
}

/** Whether the task's own agent does this phase. The others belong to a second agent, which knows nothing of it. */
export function isAttemptPhase(phase: Brief["phase"]): boolean {
  return phase === "propose" || phase === "execute" || phase === "evidence";
}

/** Whether the program gets its tools for writing. One that proposes has them too, so that its prompt's start stays the same. */
export function getsAllTools(phase: Brief["phase"]): boolean {
  return isAttemptPhase(phase) || mayWrite(phase);
}

export function mayWrite(phase: Brief["phase"]): boolean {
  return getAnswerKind(phase) === "report";
}

/** The flag and its value are one argument, so that no model's id can be taken for a flag. */
export function buildModelFlag({ model }: Brief): string[] {
  return model === null ? [] : [`--model=${model}`];
}

/** Programs report a cost of zero for a model whose price they do not know. */
export function buildUsage(input_tokens: number, output_tokens: number, cost: number | undefined): Usage {
  return { input_tokens, output_tokens, cost_usd: input_tokens + output_tokens > 0 ? cost || undefined : 0 };
}

export function refuseAnswer(what: string, expected: string, actual: string): Outcome {
  return { kind: "failed", findings: [deny("protocol", `The agent's ${what} cannot be used.`, { expected, actual })] };
}

export function describeFaults({ issues }: z.ZodError): string {
  return issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join(".")}: ${message}`)
    .join("; ");
}

/** Checks what an agent handed in. */
export function checkAnswer(kind: AnswerKind, value: unknown): Outcome {
  if (kind === "answer") {
    const { data, error } = z.object({ text: z.string() }).safeParse(value);
    return data ? { kind, ...data } : refuseAnswer(kind, "text", describeFaults(error));
  }
  if (kind === "plan") {
    const { data, error } = z.object({ plan: draftedSchema }).safeParse(value);
    return data ? { kind, ...data } : refuseAnswer(kind, "plan: { tasks }", describeFaults(error));
  }
  if (kind === "review") {
    const { data, error } = reviewSchema.safeParse(value);
    return data
      ? { kind, ...data }
      : refuseAnswer(kind, "items: a list of { item, verdict, evidence, fix }", describeFaults(error));
  }
  if (kind === "proposal") {
    const { data, error } = proposalSchema.safeParse(value);
    return data
      ? { kind, proposal: data }
      : refuseAnswer(kind, "proposed_actions: a list of { tool, file_path, parameters }", describeFaults(error));
  }
  const { data, error } = reportSchema.safeParse(value);
  return data
    ? { kind, report: data }
    : refuseAnswer(kind, "status PASS, ISSUES or BLOCKED, with summary and validation", describeFaults(error));
}
