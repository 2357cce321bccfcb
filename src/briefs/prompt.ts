import { toCodeBlock } from "../base/text/escape.js";
import { describeAction } from "../model/actions.js";
import type { Finding } from "../model/findings.js";
import type { Skill } from "../model/task.js";
import type { Facts } from "./facts.js";
import { BRIEF_RULES, OPENING, STEPS } from "./instructions.js";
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

function describeFinding({ rule, message, action, expected, actual }: Finding): string {
  const detail = (label: string, text?: string): string =>
    text === undefined ? "" : `\n${label}:${text.includes("\n") ? `\n${toCodeBlock(text)}` : ` ${text}`}`;
  const about = action === undefined ? "" : ` (action ${action})`;
  return `[${rule}]${about} ${message}${detail("Expected", expected)}${detail("Actual", actual)}`;
}

function formatSkill({ name, path, text }: Skill): string {
  return formatSection(
    `Skill: ${name}`,
    `Follow it in this task.${path ? ` It is the file ${path}.` : ""}`,
    toCodeBlock(text, "markdown"),
  );
}

export function buildPrompt(facts: Facts & { phase: keyof typeof STEPS }, closing: string): string {
  const { task, phase, previous } = facts;
  const upstream = facts.upstream.map(({ id, title, provides }) => `${id}: ${title}\n${formatBullets(provides)}`);
  const approved = facts.approved.map(
    (action) => `${describeAction(action)}${action.reasoning ? `: ${action.reasoning}` : ""}`,
  );
  return [
    OPENING,
    `# Task ${task.id}: ${task.title}`,
    task.objective,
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
      "What the auditor refused last time",
      "Mend the cause of each.",
      formatBullets(facts.feedback.map(describeFinding)),
    ),
    formatSection(
      "The last attempt's work",
      `It did not land and is not in your checkout. Reuse what was right; \`git show ${previous?.commit}\` has all of it.`,
      previous && toCodeBlock(previous.patch, "diff"),
    ),
    formatSection(
      "Unfinished work",
      facts.resumed &&
        phase === "execute" &&
        "This attempt was interrupted. `git status` shows what is done; go on from there.",
    ),
    formatSection("Your approved proposal", formatBullets(approved)),
    ...formatInstructionSections(facts.instructions),
    ...facts.skills.map(formatSkill),
    formatSection("If the plan has a gap", phase === "execute" && GAPS),
    formatSection("Rules", formatBullets(BRIEF_RULES)),
    formatLanguageSection(facts.language),
    formatSection(`Now: ${phase}`, STEPS[phase], closing),
  ]
    .filter(Boolean)
    .join("\n\n");
}
