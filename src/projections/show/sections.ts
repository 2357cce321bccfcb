// The sections in which `show` tells of one attempt.
import { formatCount, shortenHash } from "../../base/text/clip.js";
import { toOneLine } from "../../base/text/escape.js";
import { shortenOutput } from "../../base/text/excerpt.js";
import { stripCheckoutPath } from "../../base/text/local-paths.js";
import { findPassingLine } from "../../base/text/summary-line.js";
import { describeAction } from "../../model/actions.js";
import { type Evidence, countsAsPassed } from "../../model/findings.js";
import { type NamedTest, formatTestName } from "../../model/named-tests.js";
import type { TranscriptEntry } from "../../model/transcript.js";
import type { AttemptHistory } from "../attempts.js";
import { formatFindingLine } from "../sentences.js";
import { formatEntry } from "../transcript.js";
import { type TextSection, keepFirst, splitLines } from "./screen.js";

/** An attempt whose blobs have been read. */
export interface ShownAttempt extends AttemptHistory {
  /** The tests that failed in the commands that refused it, apart from known failures. */
  failed_tests: NamedTest[];
  /** Its phases' transcripts. Unless all was asked for, only the latest attempt has them, with their last entries. */
  phases: { phase: string; entries: TranscriptEntry[] }[];
}

/** The other kinds of evidence are trials, which are often meant to fail. */
const CHECKS = ["setup", "gate", "hidden_gate", "diagnostics"];

/** Returns the last run of each of the task's own commands, if that run failed. */
export function selectFailedChecks(evidence: readonly Evidence[]): Evidence[] {
  const lastRuns = new Map(evidence.map((one) => [`${one.kind} ${one.command}`, one]));
  return [...lastRuns.values()].filter((one) => CHECKS.includes(one.kind) && !countsAsPassed(one));
}

export function describeAttempt({ attempt, agent, base, supplied }: AttemptHistory): string {
  const by = supplied ? "on work that was already made" : agent ? `by ${toOneLine(agent)}` : "by its run command";
  return `Attempt ${attempt}, ${by}, from ${shortenHash(base)}`;
}

export function buildOutputSection({ kind, command, exit, output }: Evidence): TextSection {
  return buildFailureSection(toOneLine(`${kind} (${exit === null ? "stopped" : `exit ${exit}`}), ${command}`), output);
}

function buildFailureSection(heading: string, output: string): TextSection {
  const lines = splitLines(output.trim() ? output : "(no output)");
  return {
    heading,
    lines,
    weight: 10,
    shorten(rows) {
      for (let chars = 100 * rows; chars > 100; chars *= 0.8) {
        const short = splitLines(shortenOutput(output, chars));
        if (short.length <= rows) return short;
      }
      return lines.slice(-rows);
    },
  };
}

/** An agent that gives up is not gated, so its own run of the gate is all that says what failed. */
export function buildReportedOutputSections({ report }: AttemptHistory): TextSection[] {
  if (report?.status === "PASS" || !report?.validation?.output.trim()) return [];
  return [buildFailureSection("The gate's output, as the agent reported it", report.validation.output)];
}

/** Sums up a gate that passed in its most informative line. */
export function buildPassSection({ evidence }: AttemptHistory): TextSection {
  const gate = evidence.findLast(({ kind }) => kind === "gate");
  return {
    heading: "The gate passed",
    lines: gate && countsAsPassed(gate) ? [findPassingLine(gate.output) || "(no output)"] : [],
  };
}

/** Names come before messages: a message gets only the rows that no name needs. */
export function buildFailedTestsSection({ failed_tests }: ShownAttempt): TextSection {
  const format = (rowsEach: number): string[] =>
    failed_tests.flatMap((test) => {
      const name = toOneLine(`${formatTestName(test)}${test.file && test.file !== test.name ? ` (${test.file})` : ""}`);
      const message = splitLines(stripCheckoutPath(test.message ?? "")).filter((line) => line.trim() !== "");
      if (message.length > rowsEach)
        message.splice(rowsEach - 1, Infinity, toOneLine(message.slice(rowsEach - 1).join(" ")));
      return rowsEach > 0 ? [name, ...message.map((line) => `  ${line}`)] : name;
    });
  return {
    heading: formatCount(failed_tests.length, "failing test"),
    lines: format(Infinity),
    weight: 10,
    shorten: (rows) => keepFirst(format(Math.floor(rows / failed_tests.length) - 1), rows),
  };
}

/** Lists the denied calls, and the objections to proposals that the agent then revised. */
export function buildRefusalsSection({ denied, findings, cause }: AttemptHistory): TextSection {
  const ending = new Set(cause.map(formatFindingLine));
  const calls = denied.map(
    ({ action, findings: why }) => `${toOneLine(describeAction(action), 200)}: ${why.map(formatFindingLine).join(" ")}`,
  );
  const others = findings.filter(({ severity }) => severity !== "warn").map(formatFindingLine);
  const lines = new Set([...calls, ...others.filter((line) => !ending.has(line))]);
  return { heading: "Denied along the way", lines: [...lines].map((line) => toOneLine(line, 2000)) };
}

export function buildReportSection({ report, agent }: AttemptHistory): TextSection {
  const concerns = report?.concerns.map((concern) => `concern: ${concern}`) ?? [];
  const lines = report && agent !== undefined ? splitLines([report.summary, ...concerns].join("\n").trim()) : [];
  return { heading: `The agent reported ${report?.status}`, lines };
}

export function buildNotesSection({ notes = [], challenge }: AttemptHistory): TextSection {
  const lines = [...(challenge ? [`The challenger's tests: git show ${challenge}`] : []), ...notes];
  return { heading: "Notes", lines: lines.map((note) => toOneLine(note, 2000)) };
}

/** A diff that does not fit keeps only each file's name and its changed lines. */
export function buildDiffSection({ patch }: AttemptHistory): TextSection {
  const lines = splitLines(patch);
  const files = lines.filter((line) => line.startsWith("diff --git "));
  return {
    heading: `Diff of ${formatCount(files.length, "file")}`,
    lines,
    shorten(rows) {
      let inHunk = false;
      const essential = lines.flatMap((line) => {
        const name = /^diff --git "?a\/(.*?)"? "?b\//.exec(line)?.[1];
        inHunk = name === undefined && (inHunk || line.startsWith("@@"));
        return name ?? (inHunk && /^[+-]/.test(line) ? line : []);
      });
      return keepFirst(essential, rows);
    },
  };
}

export function buildTranscriptSection(heading: string, entries: readonly TranscriptEntry[]): TextSection {
  const lines = entries.flatMap(formatEntry);
  return {
    heading,
    lines,
    shorten: (rows) => lines.slice(-rows).map((line, index) => (index === 0 ? line.replace(/^ /, "…") : line)),
  };
}
