// Codex's rules about commands. Codex loads a repository's rules only along with its hooks, so those that forbid a
// command are applied here.
import { parseDocument } from "yaml";
import * as z from "zod";
import { commandsIn } from "../../src/shell/commands-in.js";

const TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*|\w+|\S/g;

const ruleSchema = z.object({
  /** Each item is a word of the command, or a choice of words. */
  pattern: z.array(z.union([z.string().transform((word) => [word]), z.array(z.string())])).min(1),
  decision: z.string().default("allow"),
  justification: z.string().optional(),
});

/**
 * Reads each `prefix_rule(...)` of a file. The language is Starlark, of which this knows literal arguments. Any other
 * rule gets the decision `computed`, so that `doctor` lists it as ignored.
 */
export function parseCodexRules(text: string): object[] {
  const tokens = (text.match(TOKEN) ?? []).filter((token) => !token.startsWith("#"));
  return tokens.flatMap((token, at) => {
    if (token !== "prefix_rule" || tokens[at + 1] !== "(") return [];
    const words = tokens.slice(at + 2, tokens.indexOf(")", at));
    const isLiteral = words.every((word, index) => /^["'[\],=]/.test(word) || words[index + 1] === "=");
    // With colons in place of the equals signs, literal arguments are a mapping in YAML.
    const mapping = parseDocument(`{ ${words.map((word) => (word === "=" ? ":" : word)).join(" ")} }`);
    const rule = isLiteral && mapping.errors.length === 0 ? ruleSchema.safeParse(mapping.toJS()).data : undefined;
    return rule ?? { decision: "computed" };
  });
}

/** Says why one of these rules forbids a line of Bash, if one does. */
export function findForbiddingRule(rules: readonly unknown[], line: string): string | undefined {
  if (rules.length === 0) return undefined;
  const commands = commandsIn(line).map(({ program, args }) => [program, ...args]);
  for (const { pattern, justification } of rules.flatMap((rule) => ruleSchema.safeParse(rule).data ?? [])) {
    const match = commands.find((words) => pattern.every((choices, at) => choices.includes(words[at] ?? "")));
    if (match)
      return `Codex's rules forbid \`${match.slice(0, pattern.length).join(" ")}\`. ${justification ?? ""}`.trim();
  }
  return undefined;
}
