// Finds a file's test cases, and the groups around them: describe blocks, classes and modules.
import {
  type Language,
  type Token,
  type TokenSpan,
  argumentsAt,
  blockEnd,
  findOutside,
  lineEnd,
  past,
  shape,
} from "./tokens.js";

export interface Block extends TokenSpan {
  name: string;
  /** The index of the first token of its body. What stands before is its head: title, options, decorators. */
  body: number;
}

export interface Outline {
  cases: Block[];
  groups: Block[];
}

const TO_THE_END = Infinity;

function javascript(tokens: readonly Token[]): Outline {
  const outline: Outline = { cases: [], groups: [] };
  for (let from = 0; from < tokens.length; from++) {
    const word = tokens[from]?.text ?? "";
    const group = /^[xf]?(describe|context|suite)$/.test(word);
    if (!(group || /^[xf]?(test|it|specify)$/.test(word)) || tokens[from - 1]?.text === "function") continue;
    // As in `test.each(table)("title", body)`, the last call is the one that declares it.
    let [to, call] = [from + 1, -1];
    for (let token; (token = tokens[to]);) {
      if (token.text === ".") to += 2;
      else if (token.text === "(" && token.indent === undefined) [call, to] = [to, past(tokens, to)];
      else if (token.kind === "string" && tokens[to - 1]?.text === "each") to++;
      else break;
    }
    const parts = call < 0 ? [] : argumentsAt(tokens, call);
    const title = tokens[call + 1];
    const arrow = parts.map((part) => findOutside(tokens, part, /^(=>|function)$/)).find((at) => at !== undefined);
    const method = tokens[from - 1]?.text === ".";
    if (arrow === undefined && (method || title?.kind !== "string")) continue;
    const last = tokens[arrow ?? -1]?.text === "=>" ? (arrow ?? 0) + 2 : to;
    const brace = arrow === undefined ? undefined : findOutside(tokens, { from: arrow, to: last }, /^\{$/);
    const name = title?.kind === "string" ? title.text.slice(1, -1) : (title?.text ?? "");
    const block = { name, from, to, body: (brace ?? arrow ?? call + 1) + 1 };
    (group ? outline.groups : outline.cases).push(block);
    if (!group) from = to - 1;
  }
  return outline;
}

function python(tokens: readonly Token[]): Outline {
  const outline: Outline = { cases: [], groups: [] };
  let decorators: number | undefined;
  for (let at = 0; at < tokens.length;) {
    const keyword = tokens[at]?.text === "async" ? at + 1 : at;
    const [first, name] = [tokens[keyword]?.text, tokens[keyword + 1]?.text ?? ""];
    const from = decorators ?? at;
    decorators = first === "@" ? from : undefined;
    const isCase = first === "def" && name.startsWith("test") && !shape(tokens.slice(from, at)).includes("fixture");
    if (isCase || first === "class") {
      const to = blockEnd(tokens, at);
      const body = (findOutside(tokens, { from: at, to }, /^:$/) ?? to - 1) + 1;
      (isCase ? outline.cases : outline.groups).push({ name, from, to, body });
    }
    at = isCase ? blockEnd(tokens, at) : lineEnd(tokens, at);
  }
  return outline;
}

function go(tokens: readonly Token[]): Outline {
  const cases: Block[] = [];
  for (let from = 0; from < tokens.length; from = past(tokens, from)) {
    if (tokens[from]?.text !== "func") continue;
    const named = tokens[from + 1]?.text === "(" ? past(tokens, from + 1) : from + 1;
    const name = tokens[named]?.text ?? "";
    const brace = findOutside(tokens, { from, to: TO_THE_END }, /^\{$/);
    if (brace !== undefined && /^(Test|Example|Fuzz)(?![a-z]|Main$)/.test(name)) {
      cases.push({ name, from, to: past(tokens, brace), body: brace + 1 });
    }
  }
  return { cases, groups: [] };
}

/** Its groups are the items that exist only for tests, and the modules that hold cases. */
function rust(tokens: readonly Token[]): Outline {
  const outline: Outline = { cases: [], groups: [] };
  for (let from = 0; from < tokens.length; from++) {
    let item = from;
    while (tokens[item]?.text === "#" && tokens[item + 1]?.text === "[") item = past(tokens, item + 1);
    if (item === from && tokens[from]?.text !== "mod") continue;
    const attributes = shape(tokens.slice(from, item));
    const end = findOutside(tokens, { from: item, to: TO_THE_END }, /^[{;]$/) ?? item;
    const keyword = findOutside(tokens, { from: item, to: end }, /^(fn|mod)$/);
    const block = { name: tokens[(keyword ?? item) + 1]?.text ?? "", from, to: past(tokens, end), body: end + 1 };
    if (RUST_CASE.test(attributes)) {
      outline.cases.push(block);
      from = block.to - 1;
      continue;
    }
    const holdsCases = tokens[keyword ?? -1]?.text === "mod" && RUST_CASE.test(shape(tokens.slice(end, block.to)));
    if (holdsCases || /cfg \( (all \( )?test\b/.test(attributes)) outline.groups.push(block);
    from = keyword ?? item;
  }
  return outline;
}
const RUST_CASE = /# \[ (\w+ :: )*(test|rstest|test_case|quickcheck)\b/;

const FINDERS: Record<Language, (tokens: readonly Token[]) => Outline> = {
  javascript,
  python,
  go,
  rust,
  shell: () => ({ cases: [], groups: [] }),
};

export function readOutline(tokens: readonly Token[], language: Language): Outline {
  return FINDERS[language](tokens);
}
