import { toOneLine } from "../../src/base/text/escape.js";
import { formatCommand } from "../../src/projections/next-steps.js";
import { formatSteps } from "../../src/projections/step-list.js";
import { describeEvent, isNotable } from "../../src/projections/sentences.js";
import type { RecordedDecision } from "../operations/decisions/record-decision.js";
import type { CommonOptions } from "./define.js";
import { printResult } from "./output.js";

const MOST_LINES = 20;

/** Prints what a person's decision caused. In the text form, `preface` comes first. */
export function printDecision(options: CommonOptions, { view, events, state }: RecordedDecision, preface = ""): void {
  const lines = events
    .filter((event) => event.type !== "run.reopened" && isNotable(event))
    .map((event) => toOneLine(describeEvent(event), 1000));
  const rest =
    lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more: ${formatCommand(state, "log")}`] : [];
  const parts = [preface, [...lines.slice(0, MOST_LINES), ...rest].join("\n"), formatSteps(view.next)];
  printResult(options, view, () => parts.filter(Boolean).join("\n\n"));
}
