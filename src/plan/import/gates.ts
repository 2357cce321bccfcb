// Builds a task's gate from the commands that its plan mentions.
import { toOneLine } from "../../base/text/escape.js";
import { listRefusingRules } from "../../policies/command-rules.js";
import { isNothing, listCodeSpans, withoutCode } from "../markdown/inline.js";
import { BULLET, type Line, scanFragment, sliceCodeBlock } from "../markdown/lines.js";
import { explainUnfitGate, isChecker, joinCommands, looksLikeCommand } from "./commands.js";
import { type Expectation, readExpectation, readExpectationInRemark } from "./expectation.js";
import type { Notes } from "./item.js";

export interface Check {
  command: string;
  expected: Expectation;
  /** Whether the command is in a field that is meant for checks. */
  declared: boolean;
}

const SHELLS = new Set(["", "bash", "sh", "shell", "zsh", "console", "terminal", "powershell"]);

/** The commands of the code block that opens at `index`; its comments may say what to expect of them. */
export function readCommandsInBlock(lines: readonly Line[], index: number): { command: string; note: string }[] {
  if (!SHELLS.has(lines[index]?.language ?? "no block")) return [];
  const code = sliceCodeBlock(lines, index).map(({ text }) => text);
  const prompted = code.some((line) => line.startsWith("$ "));
  const script = (prompted ? code.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2)) : code).join(
    "\n",
  );
  const found: { command: string; note: string }[] = [];
  for (const line of script.replaceAll("\\\n", "").split("\n")) {
    const [, command = line, comment = ""] = /^([^#]*)(?:^|\s)#([^"']*|\s.*)$/.exec(line) ?? [];
    if (command.trim() !== "") found.push({ command: command.trim(), note: "" });
    const last = found.at(-1);
    if (last && /expect|should|must|→|预期/i.test(comment.slice(0, 40))) last.note += comment;
  }
  const note = found.map((one) => one.note).join(" ");
  const whole = (glue: string): typeof found => [{ command: found.map(({ command }) => command).join(glue), note }];
  const intricate = /<<|^(?:for|if|while|case)\b|[|&{(]$|^[^"']*["'][^"']*$/;
  if (found.some(({ command }) => intricate.test(command)))
    return looksLikeCommand(found[0]?.command ?? "", true) ? [{ command: script, note }] : [];
  // These commands change the shell's state, and later lines rely on that.
  const stateful = found.some(({ command }) => /^(?:cd|export|source|\.|set)\s|^\w+=\S*$/.test(command));
  return (stateful ? whole(" && ") : found).filter(({ command }) => looksLikeCommand(command, true));
}

/** Matches the start of the prose that follows a command which is not formatted as code. */
const VERDICT =
  /(?<!\s(?:-[kmtg]|-?run|--filter|--grep))\s(?:(?:should |must )?(?:pass(?:es)?|succeeds?|fails?)|completes|compiles|exits|(?:is |stays |all )?green|has no)(?=\s|\.?$)|(?:(?<=\w)\.)?\s[Ee]xpect(?:ed|s)?\b|\s(?:[-–—→]|->)\s|\s\((?=\w)/;

/** A line that is a command, or a checker followed by its verdict, as in "npm test passes". */
function readBareCheck(entry: string): Check | undefined {
  const at = entry.search(VERDICT);
  const [head, expected] = [entry.slice(0, at), readExpectationInRemark(entry.slice(at))];
  if (at > 0 && expected !== "output" && isChecker(head) && looksLikeCommand(head, false))
    return { command: head, expected: expected === "pass" ? "unsaid" : expected, declared: true };
  return looksLikeCommand(entry, false) ? { command: entry, expected: "unsaid", declared: true } : undefined;
}

/** The checks in a field that is meant for them: bare commands, code spans or code blocks, among prose. */
export function readChecksInField(text: string): Check[] {
  const { lines } = scanFragment(text);
  const checks: Check[] = [];
  const script = text.trim();
  if (
    lines.length > 1 &&
    /\\\n|&&\n|^[^"\n]*"\n|^cd [^&\n]*\n|^(?:for|if) .*(?:do|then)\n/.test(script) &&
    !script.includes("`") &&
    looksLikeCommand(lines[0]?.text.replace(/["\\]$/, "") ?? "", false)
  )
    return [{ command: script, expected: "unsaid", declared: true }];
  for (const [index, line] of lines.entries()) {
    for (const { command, note } of readCommandsInBlock(lines, index))
      checks.push({ command, expected: readExpectation(note), declared: true });
    if (line.kind !== "text") continue;
    const entry = line.text
      .replace(BULLET, "")
      .replace(/^\[.\] /, "")
      .replace(/^run:? (?=\S+ )/i, "");
    const last = checks.at(-1);
    const bare = readBareCheck(entry);
    if (last && /^\**expect(?:ed|s)?\b/i.test(entry)) last.expected = readExpectation(entry.replace(/^\W*\w+/, ""));
    else if (bare) checks.push(bare);
    else {
      const rest = withoutCode(entry).replace(/\b(?:run|and|then)\b/gi, "");
      const expected = readExpectationInRemark(rest);
      const spans = listCodeSpans(entry).filter((span) =>
        looksLikeCommand(span, expected === "unsaid" || (entry.startsWith(`\`${span}`) && span.includes(" "))),
      );
      for (const command of spans)
        if (expected === "unsaid" || command.includes(" ") || isChecker(command))
          checks.push({ command, expected, declared: true });
    }
  }
  return checks;
}

/** The rules do not judge gates, so a command that the plan only mentions is judged here before it becomes one. */
function explainUnsafeCheck({ command, declared }: Check): string | undefined {
  const rules = listRefusingRules(command);
  if (rules.includes("long-lived")) return "does not end by itself";
  if (rules.includes("unparsed")) return "is not a whole shell command";
  const [rule] = declared ? rules.filter((name) => name === "publish" || name === "git-state") : rules;
  return rule === undefined ? undefined : `does more than check: the rule ${rule} refuses it`;
}

/** Returns the checks that can be part of a gate, and records why each of the others cannot. */
export function selectUsableChecks(id: string, checks: readonly Check[], notes: Notes): string[] {
  const reasons = new Map(
    checks.map((one) => [
      one.command,
      explainUnfitGate(one.command, one.expected, one.declared) ?? explainUnsafeCheck(one),
    ]),
  );
  for (const [command, reason] of reasons) {
    if (reason !== undefined) notes.assume(`${id}: \`${toOneLine(command, 80)}\` is no gate: it ${reason}`);
  }
  return [...reasons.keys()].filter((command) => reasons.get(command) === undefined);
}

/** The gate in a field that is meant for one. Prose there is kept as an acceptance criterion. */
export function readGateField(id: string, text: string, notes: Notes): { gate?: string; prose: string[] } {
  if (isNothing(text)) return { prose: [] };
  const checks = readChecksInField(text);
  const commands = selectUsableChecks(id, checks, notes);
  if (checks.length === 0) notes.assume(`${id}: "${toOneLine(text, 60)}" is prose, so it is acceptance and no gate`);
  const rest = commands.slice(0, 50).reduce((left, command) => left.replace(command, ""), text.replace(/```\w*/g, ""));
  return { gate: joinCommands(commands), prose: /\p{L}/u.test(rest) ? [text.trim()] : [] };
}

/** The plan's final validation, from a text and the entries that it consists of. */
export function readFinalChecks(text: string, entries: readonly string[], notes: Notes): string[] | undefined {
  const commands = selectUsableChecks("Validation", readChecksInField(text), notes);
  for (const prose of entries.filter((entry) => readChecksInField(entry).length === 0))
    notes.assume(`Validation: "${toOneLine(prose, 80)}" is prose, and is not run`);
  return commands.length > 0 ? commands : undefined;
}

/** The message of each `git commit` in a text. */
export function readCommitMessages(text: string): string[] {
  const commits = text.matchAll(
    /\bgit commit\b[^\n"'“`]{0,200}?(?=\s(?:-\w*m|--message)[\s="'])((?:\s+(?:\\\n\s*)?(?:-\w*m|--message)[ =]?(?:"\$\(cat <<[^]{0,4000}?\n\s*\)"|"(?:[^"\\]|\\[^]){0,4000}"|'[^']{0,4000}'|“[^”]{0,4000}”))+)/g,
  );
  return Array.from(commits, ([, options = ""]) => {
    const parts = options.matchAll(/"\$\(cat <<.*\n([^]*?)\n\s*\w+\n\s*\)"|"((?:[^"\\]|\\[^])*)"|'([^']*)'|“([^”]*)”/g);
    return Array.from(parts, ([, here, double, single, curly]) =>
      (here ?? double?.replace(/\\(["`$\\])/g, "$1") ?? single ?? curly ?? "").trim(),
    ).join("\n\n");
  }).filter((message) => message !== "");
}
