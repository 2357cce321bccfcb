// What the hook says about a turn: to the agent that it sends back, and to the person.
import { MOST_REFUSALS, REFUSAL_OPENING } from "../agents/stop-hooks.js";
import { clip, formatCount, listSome } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import type { Inspection } from "../events/schema.js";
import { HOW_TO_ALLOW_IN_RUN } from "../integrity/rule.js";
import { type Finding, type Verdict, denies, selectObjections, stateFact } from "../model/findings.js";
import { formatFinding } from "./attempts.js";
import { pickOutputLine } from "./problems.js";

export interface JudgedTurn {
  verdict: Verdict;
  inspection: Inspection;
  /** Why a failed gate does not hold the agent. */
  excuse?: string;
  /** What countersign would have printed beside a run. */
  warnings: readonly string[];
  /** Another conversation that was at work in the same folder. */
  otherRun?: string;
  showCommand: string;
}

/** An agent may cut a longer answer of a hook. */
const REASON_CHARS = 8000;
const MOST_LINES = 5;

export function tellAgent({ verdict, otherRun }: JudgedTurn): string {
  const findings = selectObjections(verdict.findings).map(formatFinding).join("\n\n");
  return [
    REFUSAL_OPENING,
    clip(findings, REASON_CHARS),
    otherRun && "Another conversation is changing this folder too. Do not undo changes that you did not make.",
    "Mend the cause, without weakening a test. If the person asked for exactly this, or a finding is wrong, change nothing, say why and stop; the person is then told.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

function formatLine(finding: Finding): string {
  const { rule, severity, path, expected, actual } = finding;
  // A conversation has nothing to approve.
  const fact = stateFact(finding).replace(` ${HOW_TO_ALLOW_IN_RUN}`, "");
  const message = [fact, ...pickOutputLine(finding)].join(" ");
  const place = path !== undefined && !message.includes(path) ? `${path}: ` : "";
  const values = severity === "escalate" && expected && actual ? ` Was: ${expected}. Now: ${actual}.` : "";
  return `- ${toOneLine(`${severity === "warn" ? "warning " : ""}[${rule}] ${place}${message}${values}`)}`;
}

function describeApproval({ inspection: { paths, evidence }, excuse }: JudgedTurn): string {
  const change = formatCount(paths.length, "changed file");
  if (excuse) return `countersign could not test this turn's ${change}.`;
  const gate = evidence.find(({ kind }) => kind === "gate");
  const red = gate?.known_failures && `, but for tests that were red before: ${listSome(gate.known_failures)}`;
  return toOneLine(`countersign approved this turn's ${change}: \`${gate?.command}\` passed${red ?? ""}.`, 1000);
}

/** Weakened tests are looked for only once the gate is green, and the next turn's base will hold these edits. */
function listUnjudgedTests({ test_edits = [] }: Inspection): string | undefined {
  const names = test_edits.flatMap(({ kind, name, path }) => (kind === "added" ? [] : `"${name}" in ${path}`));
  if (names.length === 0) return undefined;
  return toOneLine(`Check the tests that this turn changed or removed: ${listSome(names)}.`, 1000);
}

/** `ending` says what became of the agent after a refusal. */
export function tellPerson(turn: JudgedTurn, ending: "sent back" | "stood by" | "ended"): string {
  const { verdict, excuse, warnings, otherRun, showCommand } = turn;
  const objections = selectObjections(verdict.findings);
  const refusal = {
    "sent back": "countersign refused this turn, and sent the agent back:",
    "stood by": "countersign refused this turn, and the agent stopped without mending it. Check before you commit:",
    ended: `countersign refused this turn ${MOST_REFUSALS} times, so it lets the agent stop. Check before you commit:`,
  }[ending];
  const question = "countersign leaves this to you. If it is not what you meant, tell the agent:";
  const findings = objections.length > 0 ? objections : verdict.findings;
  const more = findings.length - MOST_LINES;
  return [
    objections.length === 0 ? describeApproval(turn) : denies(objections) ? refusal : question,
    ...findings.slice(0, MOST_LINES).map(formatLine),
    more > 0 && `- and ${more} more`,
    excuse && toOneLine(excuse, 1000),
    excuse && listUnjudgedTests(turn.inspection),
    otherRun &&
      `Another conversation (${otherRun}) was at work in this folder, so its changes were judged too. Give each a folder of its own with \`git worktree add\`.`,
    ...warnings.map((warning) => toOneLine(warning)),
    findings.length > 0 && `Details: ${showCommand}`,
  ]
    .filter(Boolean)
    .join("\n");
}
