// Explains why a task stands where it does: on one screen, or in full.
import { formatCount } from "../../base/text/clip.js";
import { toOneLine } from "../../base/text/escape.js";
import { describeAction } from "../../model/actions.js";
import type { Artifact } from "../../model/artifacts.js";
import type { Finding } from "../../model/findings.js";
import type { RunState, TaskState } from "../../state/state.js";
import { findCure, formatFindingForPerson } from "../cures.js";
import { needsAttention } from "../next-steps.js";
import { type Step, formatSteps } from "../step-list.js";
import { pickOutputLine } from "../problems.js";
import { formatFindingLine } from "../sentences.js";
import { describeTaskNow } from "../summary.js";
import { formatWait } from "../waits.js";
import { type ScreenSize, type TextSection, countRows, formatSections, keepFirst, splitLines } from "./screen.js";
import {
  type ShownAttempt,
  buildDiffSection,
  buildFailedTestsSection,
  buildNotesSection,
  buildOutputSection,
  buildPassSection,
  buildRefusalsSection,
  buildReportSection,
  buildReportedOutputSections,
  buildTranscriptSection,
  describeAttempt,
  selectFailedChecks,
} from "./sections.js";

/** An artifact, with the file that holds its content. */
export type StoredArtifact = Artifact & { file?: string };

export interface ShownTask {
  state: RunState;
  task: TaskState;
  /** Whether a process has the run. */
  driven: boolean;
  /** The attempts, oldest first. */
  history: ShownAttempt[];
  artifacts: StoredArtifact[];
  next: Step[];
}

/** One screen lists this many findings, earlier attempts, artifacts and notes. */
const MOST_LISTED = 3;
const DETAIL_ROWS = 4;

const indent = (lines: readonly string[]): string[] => lines.map((line) => line && `  ${line}`);

function listFirst<T>(
  items: readonly T[],
  most: number,
  noun: string,
  format: (item: T, index: number) => string | string[],
): string[] {
  const rest = items.length > most ? [`And ${formatCount(items.length - most, `more ${noun}`)}.`] : [];
  return [...items.slice(0, most).flatMap(format), ...rest];
}

function formatArtifact({ path, bytes, file, omitted }: StoredArtifact): string {
  const place = file ? `at ${file}` : `not kept: ${omitted}`;
  return `Artifact: ${toOneLine(`${path}, ${formatCount(bytes, "byte")}, ${place}`, 5000)}`;
}

function formatHeading({ state, task, driven, history, artifacts }: ShownTask, most: number): string[] {
  const { id, spec, notes, attempts } = task;
  const [status, detail] = describeTaskNow(state, task, driven);
  // The latest attempt's findings, or what a person is asked, follow at once.
  const explained = needsAttention(task) && (task.waiting !== undefined || history.at(-1)?.cause.length);
  const progress = task.phase === "waiting" ? "for a person" : `on attempt ${attempts}`;
  return [
    toOneLine(spec.title === id ? id : `${id}: ${spec.title}`),
    `Status: ${explained ? `${status} ${progress}` : [status, toOneLine(detail)].filter(Boolean).join(", ")}`,
    ...(spec.run === undefined || task.waiting ? [] : [`Command: ${toOneLine(spec.run)}`]),
    `Gate: ${toOneLine(spec.gate)}`,
    ...listFirst(artifacts, most, "artifact", formatArtifact),
    ...listFirst(notes.toReversed(), most, "note", ({ by, text }) => `Note from ${toOneLine(`${by}: ${text}`, 2000)}`),
  ];
}

/** A failed command's output is shown once, in a section of its own, so the findings that repeat it go without it. */
function dropRepeatedOutput(finding: Finding, { evidence, phases }: ShownAttempt): Finding {
  const { rule, exit } = finding;
  const inEvidence = selectFailedChecks(evidence).length > 0 && ["gate", "diagnostics", "timeout"].includes(rule);
  const inTranscript =
    evidence.length === 0 && phases.length > 0 && (rule === "timeout" || (rule === "protocol" && exit !== undefined));
  const onlyStatus = rule === "report" && finding.severity !== "warn";
  if (!inEvidence && !inTranscript && !onlyStatus) return finding;
  return { ...finding, expected: rule === "timeout" ? finding.expected : undefined, actual: undefined };
}

function formatFindings(story: ShownAttempt, task: TaskState, most: number): string[] {
  const findings = [...story.cause, ...story.findings.filter(({ severity }) => severity === "warn")];
  const shorten = (text?: string): string | undefined =>
    text === undefined || most === Infinity
      ? text
      : keepFirst(
          splitLines(text).map((line) => toOneLine(line, 160)),
          DETAIL_ROWS,
        ).join("\n");
  const cures = new Set<string | undefined>();
  // An approval waives every objection, so a person who is asked for one sees at least a line of each.
  const listed = task.phase === "waiting" ? Math.max(most, story.cause.length) : most;
  return listFirst(findings, listed, "finding", (whole, index) => {
    if (index >= most) return toOneLine(`${whole.severity} ${formatFindingLine(whole)}`, 2000);
    const { expected, actual, ...finding } = dropRepeatedOutput(whole, story);
    // A cure is given once, and only where a person can still use it.
    const withCure = !cures.has(findCure(whole)) && (needsAttention(task) || whole.severity === "warn");
    cures.add(findCure(whole));
    const details = { expected: shorten(expected), actual: shorten(actual) };
    return splitLines(formatFindingForPerson({ ...finding, ...details }, task.spec, withCure));
  });
}

/** A denied call is often why an agent gave up before the gate. */
function formatCuresOfCalls({ denied, cause, evidence }: ShownAttempt, task: TaskState): string[] {
  if (!needsAttention(task) || evidence.length > 0 || task.spec.from_audit) return [];
  const cures = new Map(denied.flatMap(({ findings }) => findings).map((one) => [one.rule, findCure(one)]));
  for (const { rule } of cause) cures.delete(rule);
  return [...cures].flatMap(([rule, cure]) =>
    cure ? toOneLine(`About the denied calls [${rule}]: ${cure}`, 2000) : [],
  );
}

function formatEarlierAttempt({ attempt, cause: [cause] }: ShownAttempt, { columns }: ScreenSize): string {
  const ending = cause ? [formatFindingLine(cause), ...pickOutputLine(cause)].join(" ") : "no objection";
  return toOneLine(`Attempt ${attempt}: ${ending}`, columns);
}

function listShortSections(story: ShownAttempt): TextSection[] {
  const { failed_tests, evidence, phases, cause, report } = story;
  const ownPhases = phases.filter(({ phase }) => phase !== "review" && phase !== "challenge");
  const entries = ownPhases.flatMap((phase) => phase.entries).filter(({ kind }) => kind !== "end");
  const failures =
    failed_tests.length > 0 ? [buildFailedTestsSection(story)] : selectFailedChecks(evidence).map(buildOutputSection);
  return [
    ...failures,
    ...buildReportedOutputSections(story),
    buildPassSection(story),
    buildRefusalsSection(story),
    ...(cause.some(({ rule }) => rule === "report") && report?.concerns.length === 0
      ? []
      : [buildReportSection(story)]),
    buildNotesSection(story),
    buildDiffSection(story),
    { ...buildTranscriptSection("End of the transcript", entries), weight: evidence.length > 0 ? 1 : 3 },
  ];
}

function joinParts(parts: readonly (readonly string[])[]): string[] {
  return parts.filter(({ length }) => length > 0).flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));
}

/** Shows the latest attempt, and a line for each earlier one. `fullStep` is the command that shows the rest. */
export function formatTaskOnScreen(shown: ShownTask, screen: ScreenSize, fullStep: Step): string {
  const { task, history, next } = shown;
  const latest = history.at(-1);
  const findings = latest
    ? [
        describeAttempt(latest),
        ...indent([...formatFindings(latest, task, MOST_LISTED), ...formatCuresOfCalls(latest, task)]),
      ]
    : [];
  const earlier = history.slice(0, -1).toReversed();
  const layOut = (sections: readonly string[]): string[] =>
    joinParts([
      formatHeading(shown, MOST_LISTED),
      splitLines(formatWait(task, { withFindings: false })),
      findings.length + sections.length > 1 ? [...findings, ...sections] : [],
      listFirst(earlier, MOST_LISTED, "attempt", (story) => formatEarlierAttempt(story, screen)),
      splitLines(formatSteps(latest && task.waiting?.on !== "launch" ? [...next, fullStep] : next)),
    ]);
  const rows = screen.rows - countRows(layOut([""]), screen);
  return layOut(latest ? formatSections(listShortSections(latest), { ...screen, rows }) : []).join("\n");
}

function formatWholeAttempt(story: ShownAttempt, task: TaskState): string[] {
  const { kept, work, proposal, evidence, phases } = story;
  const outputs = evidence.map((one, index) => {
    const repeats = one.output.trim() !== "" && evidence.findIndex(({ output }) => output === one.output) < index;
    return buildOutputSection(repeats ? { ...one, output: "(the same output as above)" } : one);
  });
  return [
    describeAttempt(story),
    ...indent([...formatFindings(story, task, Infinity), ...formatCuresOfCalls(story, task)]),
    ...(kept && work ? [`  Kept: ${kept}`] : []),
    ...formatSections([
      buildFailedTestsSection(story),
      { heading: "Proposed", lines: proposal.map((action) => toOneLine(describeAction(action))) },
      buildRefusalsSection(story),
      buildReportSection(story),
      ...buildReportedOutputSections(story),
      buildNotesSection(story),
      buildDiffSection(story),
      ...outputs,
      ...phases.map(({ phase, entries }) => buildTranscriptSection(`Transcript of ${toOneLine(phase)}`, entries)),
    ]),
  ];
}

/** Shows every attempt, the latest first, and shortens nothing. */
export function formatWholeTask(shown: ShownTask): string {
  const { task, history, next } = shown;
  return joinParts([
    formatHeading(shown, Infinity),
    splitLines(formatWait(task, { withFindings: false })),
    ...history.toReversed().map((story) => formatWholeAttempt(story, task)),
    splitLines(formatSteps(next)),
  ]).join("\n");
}
