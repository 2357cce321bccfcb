// Codex's rules about commands. Codex loads a repository's rules only along with its hooks, so those that forbid a
// command are applied here.
import { SHELLS } from "../../src/shell/interpreters.js";
import { isAmong } from "../../src/shell/options.js";
import { parseShell } from "../../src/shell/parse.js";
import { needsPerson } from "./asking-rules.js";
import { codexRuleSchema } from "./codex-rule-files.js";
import type { Session } from "./harness.js";
import { collectSetting } from "./settings-files.js";

/** Says why a rule keeps a line of Bash from running, if one does. As in Codex, `uv run pytest` is not `pytest`. */
export function findForbiddingRule({ settings, brief }: Session, line: string): string | undefined {
  const rules = ["rule.forbidden", "rule.prompt"]
    .flatMap((key) => collectSetting(settings, key))
    .flatMap((rule) => codexRuleSchema.safeParse(rule).data ?? []);
  const commands = (rules.length > 0 ? parseShell(line).commands : [])
    .filter(({ wrappers }) => wrappers.every((name) => isAmong(name, SHELLS)))
    .flatMap(({ program, path, args }) => [program, path].map((name) => [name, ...args]));
  for (const { pattern, decision, justification = "" } of rules) {
    const matches = commands.filter((words) => pattern.every((choices, at) => choices.includes(words[at] ?? "")));
    const start = matches
      .map((words) => words.slice(0, pattern.length).join(" "))
      .find((one) => decision === "forbidden" || needsPerson(brief, one));
    if (start !== undefined) return `Codex's rules do not let \`${start}\` run unattended. ${justification}`.trim();
  }
  return undefined;
}
