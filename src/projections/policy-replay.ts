// Shows how an additional policy would have changed a run's verdicts.
import { formatCount } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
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

function formatEntry({ seq, task, type, was, now, findings }: Rejudged): string[] {
  return [
    `  #${seq} ${toOneLine(task)}: the ${SUBJECTS[type]}, ${was === now ? `still ${was}` : `${was} → ${now}`}`,
    ...findings.map(({ rule, severity, message, actual }) => {
      const cause = rule === "policy-error" ? ` (${actual})` : "";
      return `      ${severity}: ${toOneLine(message + cause)}`;
    }),
  ];
}

export function formatPolicyReplay({ policy, judged, changed, noted, unjudged }: PolicyReplay): string {
  const gaps = Object.entries(REASONS).flatMap(([name, why]) => {
    const number = unjudged.filter(({ reason }) => reason === name).length;
    return number > 0 ? `${formatCount(number, "verdict")} not judged: ${why}.` : [];
  });
  return [
    `${toOneLine(policy)} would have changed ${changed.length} of ${formatCount(judged, "verdict")}.`,
    ...changed.flatMap(formatEntry),
    ...(noted.length > 0 ? [`It would have added findings to ${noted.length} more.`] : []),
    ...noted.flatMap(formatEntry),
    ...gaps,
  ].join("\n");
}
