// What the commands that record a person's decision have in common.
import { oneLine } from "../../src/base/text/escape.js";
import { commandFor, stepsText } from "../../src/projections/next-steps.js";
import { sentenceOf } from "../../src/projections/sentences.js";
import type { PersonDecision } from "../../src/protocol/decision.js";
import { type RunState, isLive } from "../../src/state/state.js";
import type { Repository } from "../git/repository.js";
import { loadLog } from "../log/read.js";
import type { RunFiles } from "../log/store.js";
import { type Delivered, sendDecision, whoDecides } from "../operations/send-decision.js";
import type { RunOptions } from "./define.js";
import { openRun } from "./open.js";
import { printResult } from "./output.js";

const MOST_LINES = 20;

export interface Deciding {
  repository: Repository;
  files: RunFiles;
  /** The run as the person finds it. */
  state: RunState;
  by: string;
}

export async function openForDecision(options: RunOptions): Promise<Deciding> {
  const { repository, files } = await openRun(options);
  const { state } = loadLog(files.log);
  return { repository, files, state, by: await whoDecides(repository) };
}

/** Sends the decision, and prints what came of it. */
export async function record(
  options: RunOptions,
  deciding: Deciding,
  decision: PersonDecision,
  preface = "",
): Promise<void> {
  printOutcome(options, deciding, await sendDecision(deciding.files, decision), preface);
}

export function printOutcome(
  options: RunOptions,
  { files }: Deciding,
  { events, live }: Delivered,
  preface = "",
  more = {},
): void {
  const { state } = loadLog(files.log);
  const next = !live && isLive(state) ? [{ command: commandFor(state, "resume"), why: "go on" }] : [];
  const lines = events.filter(({ type }) => type !== "run.reopened").map((event) => oneLine(sentenceOf(event), 1000));
  const rest = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more: ${commandFor(state, "log")}`] : [];
  printResult(
    options,
    () => ({ run: state.run, seq: events.at(-1)?.seq ?? state.seq, live, ...more, next }),
    () => [preface, [...lines.slice(0, MOST_LINES), ...rest].join("\n"), stepsText(next)].filter(Boolean).join("\n\n"),
  );
}
