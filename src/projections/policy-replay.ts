// Shows how an additional policy would have changed a run's verdicts.
import { count } from "../base/text/clip.js";
import { oneLine } from "../base/text/escape.js";
import type { Finding, Verdict } from "../model/findings.js";

const SUBJECTS = { "proposal.audited": "proposal", "action.audited": "call", "report.validated": "result" };
const REASONS = {
  gone: "their files are no longer in this repository",
  hung: "the policy kept running out of time",
};

export interface Rejudged {
  seq: number;
  task: string;
  type: keyof typeof SUBJECTS;
  was: Verdict["status"];
  now: Verdict["status"];
  /** The findings of the additional policy. */
  findings: Finding[];
}

export interface PolicyReplay {
  policy: string;
  /** How many verdicts the policy was asked about. */
  judged: number;
  changed: Rejudged[];
  /** Verdicts that stay as they were, but would have more findings. */
  noted: Rejudged[];
  unjudged: { seq: number; task: string; reason: keyof typeof REASONS }[];
}

function entryLines({ seq, task, type, was, now, findings }: Rejudged): string[] {
  return [
    `  #${seq} ${oneLine(task)}: the ${SUBJECTS[type]}, ${was === now ? `still ${was}` : `${was} → ${now}`}`,
    ...findings.map(({ rule, severity, message, actual }) => {
      const cause = rule === "policy-error" ? ` (${actual})` : "";
      return `      ${severity}: ${oneLine(message + cause)}`;
    }),
  ];
}

export function policyReplayText({ policy, judged, changed, noted, unjudged }: PolicyReplay): string {
  const gaps = Object.entries(REASONS).flatMap(([name, why]) => {
    const number = unjudged.filter(({ reason }) => reason === name).length;
    return number > 0 ? `${count(number, "verdict")} not judged: ${why}.` : [];
  });
  return [
    `${oneLine(policy)} would have changed ${changed.length} of ${count(judged, "verdict")}.`,
    ...changed.flatMap(entryLines),
    ...(noted.length > 0 ? [`It would have added findings to ${noted.length} more.`] : []),
    ...noted.flatMap(entryLines),
    ...gaps,
  ].join("\n");
}
