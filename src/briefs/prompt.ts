import { computeSha256 } from "../base/hash.js";
import { toCodeBlock } from "../base/text/escape.js";
import { describeAction } from "../model/actions.js";
import type { Action } from "../model/agent-output.js";
import type { Finding } from "../model/findings.js";
import type { Skill } from "../model/task.js";
import type { Facts } from "./facts.js";
import { BRIEF_RULES, NEXT_STEPS, OPENING, STEPS } from "./instructions.js";
import { formatBullets, formatInstructionSections, formatLanguageSection, formatSection } from "./markdown.js";

const STOP_LINE = `A person must approve your proposal before you may act on it. That covers its actions and no others, \
and each command once, so give every command exactly, and as often as you will run it.`;

const GAPS = `Do not work around it. If this task cannot be done without more files, acceptance criteria or inputs, report \
BLOCKED with an \`amendment\`: the \`reason\`, and what must be added. A person decides, and you then go on from your work. \
If your answer has no such field, say the same in words.`;

function describeScope({ task }: Facts): string {
  const limits = [
    task.files &&
      `Change only these paths; lockfiles may change too. Any other change is refused.\n\n${formatBullets(task.files)}`,
    !task.files && task.mode !== "direct" && "Only the paths of your approved actions may change.",
    task.mode === "strict" &&
      "This task is strict: any call or changed path that the approved proposal does not list is refused.",
    task.tools && `Use only these tools: ${task.tools.join(", ")}.`,
    task.commands?.length &&
      `These commands are allowed, word for word:\n\n${toCodeBlock(task.commands.join("\n"), "sh")}`,
    task.allow_empty && "It is fine to change nothing if nothing needs to change.",
  ];
  return limits.filter(Boolean).join("\n\n");
}

function describeTestRules({ changes_tests, test_first }: Facts["task"]): string {
  const notes = [
    changes_tests &&
      "This task may change what existing tests expect, or remove them, where its objective calls for that. How the tests are run must stay as it is.",
    test_first && "Add tests that fail without the rest of your change. The auditor will run them without it.",
  ];
  return notes.filter(Boolean).join("\n\n");
}

function formatDetail(label: string, text?: string): string {
  return text ? `\n${label}:${text.includes("\n") ? `\n${toCodeBlock(text)}` : ` ${text}`}` : "";
}

function formatFindings({ feedback, refused }: Facts): string {
  const describe = ({ rule, message, action, expected, actual }: Finding): string => {
    const about = action === undefined || !refused ? "" : ` (action ${action})`;
    return `[${rule}]${about} ${message}${formatDetail("Expected", expected)}${formatDetail("Actual", actual)}`;
  };
  return formatBullets(feedback.map(describe));
}

function formatActions(actions: readonly Action[] = []): string {
  const describe = (action: Action, index: number): string => {
    const change = action.tool !== "Bash" && action.file_path ? action.parameters : undefined;
    const details = formatDetail("Change", change) + formatDetail("Why", action.reasoning);
    return `Action ${action.sequence ?? index + 1}: ${describeAction(action)}${details}`;
  };
  return formatBullets(actions.map(describe));
}

function formatLastReport({ last_report: report }: Facts): string {
  if (!report) return "";
  const { command, output } = report.validation ?? {};
  const gate = output ? [`It ran the gate.${formatDetail("Command", command)}${formatDetail("Output", output)}`] : [];
  const concerns = report.concerns.map((concern) => `Its concern: ${concern}`);
  return formatSection(
    `What the last attempt saw when it reported ${report.status}`,
    formatBullets([...gate, ...concerns]),
  );
}

function formatSkill({ name, path, text }: Skill): string {
  return formatSection(
    `Skill: ${name}`,
    `Follow it in this task.${path ? ` It is the file ${path}.` : ""}`,
    toCodeBlock(text, "markdown"),
  );
}

/** Lists the sections that hold for the rest of the attempt, so that a conversation needs each of them only once. */
function listLastingSections(facts: Facts): string[] {
  const { task, previous } = facts;
  const upstream = facts.upstream.map(({ id, title, provides }) => `${id}: ${title}\n${formatBullets(provides)}`);
  return [
    OPENING,
    `# Task ${task.id}: ${task.title}`,
    task.objective ?? "",
    formatSection("Acceptance criteria", formatBullets(task.acceptance)),
    formatSection("Scope", describeScope(facts)),
    formatSection("Gate", "This command must exit 0 from the checkout's root:", toCodeBlock(task.gate, "sh")),
    formatSection(
      "Known failures",
      "These tests were red before. The gate counts as passed if no other test fails, so leave them unless the task is about them:",
      formatBullets(facts.known_failures ?? []),
    ),
    formatSection(
      "Diagnostics",
      "This must exit 0 too, with the changed files as its last arguments:",
      task.diagnostics && toCodeBlock(task.diagnostics, "sh"),
    ),
    formatSection("Tests", describeTestRules(task)),
    formatSection(
      "Stop when",
      "If any of these comes true, stop at once and report BLOCKED, saying which.",
      formatBullets(task.stop_when),
    ),
    formatSection(
      "Artifacts",
      "Ignored files that match these are kept, and the gate sees them.",
      formatBullets(task.artifacts),
    ),
    formatSection("A person's approval", task.human_gate && task.mode !== "direct" && STOP_LINE),
    formatSection("From the person in charge", "Follow these within the task's scope.", formatBullets(facts.notes)),
    formatSection("Binding decisions", formatBullets(facts.decisions)),
    formatSection(
      "The plan's assumptions",
      "You may depart from these, and must then say so.",
      formatBullets(facts.assumptions),
    ),
    formatSection("Already done, and in your checkout", formatBullets(upstream)),
    formatSection("Interfaces that this task must provide", formatBullets(task.provides)),
    formatSection(
      "The last attempt's work",
      `It did not land and is not in your checkout. Reuse what was right; \`git show ${previous?.commit}\` has all of it.`,
      previous && toCodeBlock(previous.patch, "diff"),
    ),
    formatLastReport(facts),
    ...formatInstructionSections(facts.instructions),
    ...facts.skills.map(formatSkill),
    formatSection("If the plan has a gap", GAPS),
    formatSection("Rules", formatBullets(BRIEF_RULES)),
    formatLanguageSection(facts.language),
  ].filter(Boolean);
}

/** The hashes of the sections that a conversation has been given. */
export type Told = readonly string[];

export function listToldSections(facts: Facts): Told {
  return listLastingSections(facts).map((section) => computeSha256(section));
}

/** With `told`, the prompt continues a conversation, which has those sections and the agent's own proposals. */
export function buildPrompt(facts: Facts & { phase: keyof typeof STEPS }, closing: string, told?: Told): string {
  const { phase, approved, refused, resumed } = facts;
  // A conversation that reaches `execute` was given these findings while it proposed.
  const findings = told && phase === "execute" ? "" : formatFindings(facts);
  return [
    ...listLastingSections(facts).filter((section) => !told?.includes(computeSha256(section))),
    formatSection(
      "More instructions",
      "Before you change a file that one of these is about, read it:",
      !told && formatBullets(facts.more_instructions),
    ),
    formatSection(
      "The proposal that was refused",
      !told && refused && (formatActions(refused) || "It had no actions."),
    ),
    formatSection("What the auditor refused last time", "Mend the cause of each.", findings),
    formatSection(
      "Unfinished work",
      resumed &&
        phase === "execute" &&
        "This attempt was interrupted. `git status` shows what is done; go on from there.",
    ),
    formatSection("Your approved proposal", !told && formatActions(approved)),
    formatSection(`Now: ${phase}`, told ? NEXT_STEPS[phase] : STEPS[phase], closing),
  ]
    .filter(Boolean)
    .join("\n\n");
}
