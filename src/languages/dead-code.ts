import { type Language, type Token, type TokenSpan, blockEnd, findOutside, lineEnd, past, shape } from "./tokens.js";

/** Code whose assertions cannot fail the test: after a plain `return`, under `if false`, or with its errors swallowed. */
export function deadSpans(tokens: readonly Token[], language: Language): TokenSpan[] {
  const spans: TokenSpan[] = [];
  const blockEnds: number[] = [];
  for (const [from, token] of tokens.entries()) {
    while ((blockEnds.at(-1) ?? Infinity) <= from) blockEnds.pop();
    if (token.text === "{") blockEnds.push(token.close ?? tokens.length);
    if (token.kind !== "word") continue;
    let span: TokenSpan | undefined;
    if (language === "shell") span = blockEnds.length === 0 ? afterExit(tokens, from) : undefined;
    else if (token.text === "return" && language === "python") span = afterPythonReturn(tokens, from);
    else if (token.text === "return") span = afterReturn(tokens, from, blockEnds.at(-1) ?? tokens.length);
    else if (token.text === "if") span = neverTaken(tokens, from, language);
    else if (token.text === "try") span = swallowed(tokens, from, language);
    if (span) spans.push(span);
  }
  return spans;
}

function afterExit(tokens: readonly Token[], from: number): TokenSpan | undefined {
  const [token, next] = [tokens[from], tokens[from + 1]];
  const quits = token?.text === "exit" && token.indent === 0 && (next?.text === "0" || next?.indent !== undefined);
  return quits ? { from, to: tokens.length } : undefined;
}

function afterPythonReturn(tokens: readonly Token[], at: number): TokenSpan {
  const from = lineEnd(tokens, at);
  let to = from;
  while ((tokens[to]?.indent ?? -1) >= (tokens[at]?.indent ?? Infinity)) to = lineEnd(tokens, to);
  return { from, to };
}

function afterReturn(tokens: readonly Token[], from: number, end: number): TokenSpan | undefined {
  const next = tokens[from + 1];
  const bare = next?.text === ";" || next?.indent !== undefined;
  if (!bare || /^(\)|else)$/.test(tokens[from - 1]?.text ?? "")) return undefined;
  return { from, to: findOutside(tokens, { from, to: end }, /^(case|default|function)$/) ?? end };
}

function neverTaken(tokens: readonly Token[], from: number, language: Language): TokenSpan | undefined {
  if (!/^if (\( )?(false|False|0) [):{]/.test(shape(tokens.slice(from, from + 4)))) return undefined;
  if (language === "python") return { from, to: blockEnd(tokens, from) };
  const body = past(tokens, from + 1);
  return { from, to: tokens[body]?.text === "{" ? past(tokens, body) : lineEnd(tokens, body) };
}

function swallowed(tokens: readonly Token[], from: number, language: Language): TokenSpan | undefined {
  const to = language === "python" ? blockEnd(tokens, from) : past(tokens, from + 1);
  const brace = findOutside(tokens, { from: to, to: to + 50 }, /^\{$/) ?? to;
  const handler = shape(tokens.slice(to, language === "python" ? blockEnd(tokens, to) : past(tokens, brace)));
  const catchesAll = /^(catch\b|except (:|(\( )?((Base)?Exception|AssertionError)))/.test(handler);
  const reacts = /throw|raise|assert|expect|fail|done|reject|exit|\bt \./;
  return catchesAll && !reacts.test(handler) ? { from, to } : undefined;
}
