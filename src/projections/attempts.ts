// Collects what happened in each of a task's attempts.
import { indentText, toOneLine } from "../base/text/escape.js";
import type { Event } from "../events/schema.js";
import type { Action, Report } from "../model/agent-output.js";
import { type Evidence, type Finding, selectObjections } from "../model/findings.js";

export interface AttemptHistory {
  attempt: number;
  /** The event that started it. Its jobs have this number or a later one. */
  seq: number;
  agent?: string;
  /** True when the work was handed in, carried over or had already landed, so no agent executed it. */
  supplied?: boolean;
  base: string;
  proposal: Action[];
  allowed: Action[];
  denied: { action: Action; findings: Finding[] }[];
  report?: Report;
  findings: Finding[];
  /** The objections that ended it, or on which it waits. Its other objections were mended or got around. */
  cause: Finding[];
  /** The notes of the verdict on its result. */
  notes?: string[];
  /** `evidence[].output`, `patch` and `transcripts[].text` name blobs until `withTexts` has read them. */
  evidence: Evidence[];
  patch?: string;
  /** The files that really changed. */
  paths: string[];
  transcripts: { phase: string; text: string }[];
  /** The commit of its work. */
  work?: string;
  /** The ref under which its work is kept. */
  kept?: string;
  /** The commit of what the challenger wrote. */
  challenge?: string;
}

/** `events` are one task's. */
export function collectAttempts(events: Iterable<Event>): AttemptHistory[] {
  const attempts: AttemptHistory[] = [];
  for (const event of events) {
    if (event.type === "task.dispatched") {
      const { next, agent, base } = event.data;
      attempts.push({
        attempt: event.attempt ?? 1,
        seq: event.seq,
        agent,
        supplied: next === "validate" || next === "review" || undefined,
        base,
        proposal: [],
        allowed: [],
        denied: [],
        paths: [],
        findings: [],
        cause: [],
        evidence: [],
        transcripts: [],
      });
    }
    // Work may be kept only after the next attempt has started. An attempt that was stopped names its work nowhere else.
    if (event.type === "work.kept") {
      const owner = attempts.findLast(({ kept }) => kept === event.data.ref);
      if (owner) owner.work = event.data.commit ?? owner.work;
    }
    const story = attempts.at(-1);
    if (!story) continue;
    addTo(story, event);
    story.cause = findCause(event) ?? story.cause;
    if ("keep" in event.data) story.kept = event.data.keep ?? story.kept;
  }
  return attempts;
}

/** Returns the objections that stand after this event, or undefined if it does not change them. */
function findCause(event: Event): Finding[] | undefined {
  switch (event.type) {
    case "attempt.failed":
      return event.data.findings.length > 0 ? selectObjections(event.data.findings) : undefined;
    case "task.approved":
      return [];
    case "proposal.audited":
    case "report.submitted":
    case "report.validated":
    case "task.waiting":
    case "task.rejected":
      return selectObjections(event.data.findings);
    default:
      return undefined;
  }
}

function addTo(story: AttemptHistory, event: Event): void {
  switch (event.type) {
    case "proposal.submitted":
      story.proposal = event.data.proposed_actions;
      return;
    case "action.audited":
      if (event.data.status === "approved") {
        story.allowed.push(event.data.action);
        story.findings.push(...event.data.findings);
      } else story.denied.push({ action: event.data.action, findings: selectObjections(event.data.findings) });
      return;
    case "phase.finished":
      if (event.data.transcript) story.transcripts.push({ phase: event.data.phase, text: event.data.transcript });
      if (event.data.work !== undefined) story.work = event.data.work ?? undefined;
      return;
    case "report.submitted":
      story.report = event.data;
      if (event.data.next !== "evidence") story.findings.push(...event.data.findings);
      return;
    case "challenge.submitted":
      story.challenge = event.data.commit;
      return;
    case "gate.finished":
      story.paths = event.data.paths;
      return;
    case "report.validated":
      story.evidence = event.data.evidence;
      story.patch = event.data.patch;
      story.notes = event.data.notes;
      story.findings.push(...event.data.findings);
      return;
    case "task.approved":
      if (event.data.done) story.supplied = true;
      return;
    case "task.rejected":
    case "proposal.audited":
    case "attempt.failed":
      story.findings.push(...event.data.findings);
  }
}

/** Replaces the blob hashes in an attempt's story with the blobs' texts. */
export async function withTexts(
  story: AttemptHistory,
  read: (blob: string) => Promise<string>,
): Promise<AttemptHistory> {
  return {
    ...story,
    patch: story.patch && (await read(story.patch)),
    evidence: await Promise.all(story.evidence.map(async (one) => ({ ...one, output: await read(one.output) }))),
    transcripts: await Promise.all(story.transcripts.map(async (one) => ({ ...one, text: await read(one.text) }))),
  };
}

export function formatFinding({ rule, severity, message, expected, actual }: Finding): string {
  const formatDetail = (label: string, text?: string): string =>
    text === undefined
      ? ""
      : `\n  ${label}:${text.trim().includes("\n") ? `\n${indentText(text, 4)}` : ` ${toOneLine(text, 2000)}`}`;
  return `${severity} [${toOneLine(rule)}] ${toOneLine(message, 2000)}${formatDetail("expected", expected)}${formatDetail("actual", actual)}`;
}
