// Expands a word as the shell would, leaving a gap for each value that is known only at run time.
import type { ParameterExpansionPart, SyntaxNode, Word, WordPart } from "unbash";
import { HOME, createGap } from "./command.js";

export interface Expander {
  /** The value of a variable that the line has set, or that is always known. */
  variable(name: string): string | undefined;
  /** Records the commands inside a node, and returns what they print. */
  substitute(node: SyntaxNode): string;
}

/** Marks where an unquoted expansion splits a word. No argument can hold it. */
export const BREAK = "\0";
const MOST_ALTERNATIVES = 64;
const MOST_VALUE_CHARS = 1 << 16;

function expandParameter(part: ParameterExpansionPart, expander: Expander): string {
  const { parameter: name, operation, prefix, index } = part;
  const known = expander.variable(name);
  if (index) expander.substitute(index);
  if (operation?.type === "Default") {
    const operand = joinWord(operation.operand, expander);
    if (operation.operator.endsWith("+")) return operand;
    if (known !== undefined) return known;
    // The second gap distinguishes this from a bare variable, which may be empty.
    if (operation.operator.endsWith("?")) return createGap(name) + createGap();
    // Either value could be meant. The fallback says more about a path or a program, and the name says more about a
    // secret.
    return /KEY|TOKEN|SECRET|PASS/.test(name) || operand === "" ? expandVariable(name, expander) : operand;
  }
  if (operation) expander.substitute(operation);
  if (prefix || operation?.type === "Names") return createGap();
  if (!operation) return expandVariable(name, expander);
  // Cutting a suffix, as in `${file%.js}`, leaves a path in its folder.
  if (known !== undefined && operation.type === "Remove" && operation.operator.startsWith("%"))
    return known + createGap();
  return known === undefined ? expandVariable(name, expander) : createGap();
}

function expandVariable(name: string, expander: Expander): string {
  const value = expander.variable(name) ?? createGap(/^[a-z_]\w*$/i.test(name) ? name : "");
  return value.length > MOST_VALUE_CHARS ? createGap() : value;
}

function expandPart(part: WordPart, expander: Expander, quoted: boolean): string {
  const split = (value: string): string => (quoted ? value : value.replace(/\s+/g, BREAK));
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.map((child) => expandPart(child, expander, true)).join("");
    case "SimpleExpansion":
      return split(expandVariable(part.text.slice(1), expander));
    case "ParameterExpansion":
      return split(expandParameter(part, expander));
    case "CommandExpansion":
      return split(expander.substitute(part));
    case "ProcessSubstitution":
      return `/dev/fd/${expander.substitute(part).match(/⟦\d+⟧/g)?.join("") ?? ""}`;
    case "ArithmeticExpansion":
      expander.substitute(part);
      return createGap();
    default:
      expander.substitute(part);
      return part.text;
  }
}

/** Expands `{a,b}` into its alternatives. Ranges and nested braces stay as they are. */
function expandBraces(part: WordPart, expander: Expander): string[] {
  const text = expandPart(part, expander, false);
  if (part.type !== "BraceExpansion" || !/^\{[^{}]*,[^{}]*\}$/.test(text)) return [text];
  const filled = text.slice(1, -1).replace(/\$(\w+)/g, (_, name: string) => expandVariable(name, expander));
  return filled.replace(/["'\\]/g, "").split(",");
}

function withHome(word: Word, text: string): string {
  return word.text.startsWith("~")
    ? text.replace(/^~(\w*)(?=\/|$)/, (_, user) => (user ? `/home/${user}` : HOME))
    : text;
}

/** The arguments that one word becomes. */
export function splitIntoArguments(word: Word, expander: Expander): string[] {
  if (!word.parts) return [withHome(word, word.value)];
  let texts = [""];
  for (const part of word.parts) {
    const suffixes = expandBraces(part, expander);
    const few = texts.length * suffixes.length <= MOST_ALTERNATIVES ? suffixes : [part.text];
    texts = texts.flatMap((text) => few.map((suffix) => text + suffix));
  }
  const fields = texts.flatMap((text) => withHome(word, text).split(BREAK)).filter(Boolean);
  return fields.length === 0 && /["']/.test(word.text) && !word.text.includes("@") ? [""] : fields;
}

/** Text that is not split: an assignment's value, a heredoc. */
export function joinParts(parts: readonly WordPart[], expander: Expander): string {
  return parts.map((part) => expandPart(part, expander, true).replaceAll(BREAK, " ")).join("");
}

export function joinWord(word: Word, expander: Expander): string {
  return withHome(word, word.parts ? joinParts(word.parts, expander) : word.value);
}
