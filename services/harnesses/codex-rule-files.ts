// Reads the files that hold Codex's rules about commands.
import { parseDocument } from "yaml";
import * as z from "zod";

const TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*|\w+|\S/g;

export const codexRuleSchema = z.object({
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
    const rule = isLiteral && mapping.errors.length === 0 ? codexRuleSchema.safeParse(mapping.toJS()).data : undefined;
    return rule ?? { decision: "computed" };
  });
}
