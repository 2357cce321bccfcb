// Explains one task's status, attempt by attempt. The `show` command prints this.
import { clip, shortenHash } from "../base/text/clip.js";
import { indentText, toOneLine } from "../base/text/escape.js";
import type { Event } from "../events/schema.js";
import { describeAction } from "../model/actions.js";
import type { Action, Report } from "../model/agent-output.js";
import { type Evidence, type Finding, selectObjections } from "../model/findings.js";

export interface AttemptHistory {
  attempt: number;
  agent?: string;
  /** True when the work was handed in, carried over or had already landed, so no agent executed it. */
  supplied?: boolean;
  base: string;
  proposal: Action[];
  allowed: Action[];
  denied: { action: Action; findings: Finding[] }[];
  report?: Report;
  findings: Finding[];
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
        agent,
        supplied: next === "validate" || next === "review" || undefined,
        base,
        proposal: [],
        allowed: [],
        denied: [],
        paths: [],
        findings: [],
        evidence: [],
        transcripts: [],
      });
    }
    const story = attempts.at(-1);
    if (story) addTo(story, event);
  }
  return attempts;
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

/** `limit` bounds each diff, output and transcript, in characters. */
export function formatAttempt(story: AttemptHistory, limit: number): string {
  const { attempt, agent, base, report } = story;
  const formatSection = (heading: string, text = ""): string =>
    text.trim() && `  ${toOneLine(heading)}:\n${indentText(clip(text, limit), 4)}`;
  const denied = story.denied.map(
    ({ action, findings }) =>
      `${toOneLine(describeAction(action))}\n${indentText(findings.map(formatFinding).join("\n"), 2)}`,
  );
  return [
    `Attempt ${attempt}, ${story.supplied ? "on work that was already made" : agent ? `by ${toOneLine(agent)}` : "by its run command"}, from ${shortenHash(base)}`,
    story.findings.length > 0 && `  Findings:\n${indentText(story.findings.map(formatFinding).join("\n"), 4)}`,
    formatSection("Notes", story.notes?.map((note) => toOneLine(note, 2000)).join("\n")),
    formatSection("Proposed", story.proposal.map((action) => toOneLine(describeAction(action))).join("\n")),
    formatSection("Denied calls", denied.join("\n")),
    report &&
      formatSection(
        `Reported ${report.status}`,
        [report.summary, ...report.concerns.map((concern) => `concern: ${concern}`)].join("\n"),
      ),
    formatSection("Diff", story.patch),
    formatSection("The challenger's tests", story.challenge && `git show ${story.challenge}`),
    ...story.evidence.map(({ kind, command, exit, output }) =>
      formatSection(
        `${kind} (${exit === null ? "stopped" : `exit ${exit}`}), ${command}`,
        output.trim() ? output : "(no output)",
      ),
    ),
    ...story.transcripts.map(({ phase, text }) => formatSection(`Transcript of ${phase}`, text)),
  ]
    .filter(Boolean)
    .join("\n");
}
