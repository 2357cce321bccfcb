import { CST, type Document as Tree, Lexer, isMap, isNode, isScalar, isSeq, parseDocument, visit } from "yaml";
import { describeError } from "../base/errors.js";
import { type Document, createLineFinder } from "./document.js";
import { Problems, refuse } from "./problems.js";
import { requireFewTokens } from "./size.js";
import { type TextRange, normaliseSyntaxSpaces } from "./spaces.js";
import { requireSmallExpansion } from "./yaml-aliases.js";
import { setInYaml } from "./yaml-edit.js";

const CURES: Record<string, string> = {
  TAB_AS_INDENT: "Indent with spaces.",
  MULTIPLE_DOCS: "Remove the second `---` line and what follows it.",
  TAG_RESOLVE_FAILED: "Put quotes around a value that starts with `!`.",
};
const USUAL_CURE = "Check the indentation, and put quotes around a value that holds `: ` or starts with a symbol.";

function* listTokens(text: string): Generator<string> {
  for (const token of new Lexer().lex(text)) if (token !== CST.SCALAR) yield token;
}

/** The library would compare each key with every other, and take a stack trace for each of a million errors. */
function parseTree(text: string): Tree.Parsed {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return parseDocument(text, { merge: true, prettyErrors: false, uniqueKeys: false });
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Finds the text of each value. The line that opens a block, such as `| # note`, is syntax. */
function findValues(text: string): TextRange[] {
  const ranges: TextRange[] = [];
  const tree = parseTree(text);
  if (tree.errors.length > 0) return ranges;
  visit(tree, {
    Scalar(position, { range, type }) {
      if (position === "key" || !range) return;
      ranges.push([type?.startsWith("BLOCK") ? text.indexOf("\n", range[0]) : range[0], range[1]]);
    },
  });
  return ranges;
}

export function parseYaml(file: string, saved: string): Document {
  requireFewTokens(file, saved, listTokens);
  const text = normaliseSyntaxSpaces(saved, findValues);
  const lineAt = createLineFinder(text);
  const tree = parseTree(text);
  // YAML reads `gate: ! grep x` as a tag and drops the `!`, which would invert the gate.
  const faults = [...tree.errors, ...tree.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
  if (faults.some(({ code }) => code === "RESOURCE_EXHAUSTION")) refuse(file, "this is nested too deeply. Flatten it.");
  if (faults.length > 0) {
    const byLine = new Map(faults.toReversed().map((fault) => [lineAt(fault.pos[0]), fault]));
    throw new Problems(
      [...byLine].map(([line, { code, message }]) => ({
        severity: "error",
        file,
        line,
        message: `not valid YAML: ${message}. ${CURES[code] ?? USUAL_CURE}`,
      })),
    );
  }
  // Asking an alias to resolve itself would walk the whole document each time.
  const anchors = new Set<string | undefined>();
  visit(tree, {
    Seq: (_key, node) => void anchors.add(node.anchor),
    Map(_key, node) {
      anchors.add(node.anchor);
      const seen = new Set<unknown>();
      for (const key of node.items.map((pair) => pair.key).filter(isScalar)) {
        const line = seen.has(key.value) && lineAt(key.range?.[0] ?? 0);
        if (line) refuse(file, "not valid YAML: Map keys must be unique. Keep one of the two.", line);
        seen.add(key.value);
      }
    },
    Scalar(_key, node) {
      anchors.add(node.anchor);
      const findLine = (): number => lineAt(node.range?.[0] ?? 0);
      if (node.tag === "!") refuse(file, `YAML drops a leading \`!\`. ${CURES.TAG_RESOLVE_FAILED}`, findLine());
      if (typeof node.value === "number" || typeof node.value === "boolean") node.value = node.source;
    },
    Alias(_key, node) {
      if (anchors.has(node.source)) return;
      refuse(file, `YAML reads *${node.source} as an alias. Put quotes around it.`, lineAt(node.range?.[0] ?? 0));
    },
  });
  requireSmallExpansion(file, tree);
  let value: unknown;
  try {
    value = JSON.parse(JSON.stringify(tree.toJS({ maxAliasCount: -1 })), (_key, item: unknown) => item ?? undefined);
  } catch (error) {
    refuse(file, `its aliases cannot be expanded (${describeError(error).split("\n")[0]}). Write the values out.`);
  }

  return {
    file,
    value,
    set: (path, fields) =>
      setInYaml(text, tree.contents, path, fields) ??
      refuse(file, `${path.join(".")} comes from an alias, so nothing can be written to it. Write it out.`),
    lineOf(path) {
      let node: unknown = tree.contents;
      let offset = tree.contents?.range[0];
      for (const key of path) {
        const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
        node = isSeq(node) ? node.items[Number(key)] : pair?.value;
        const position: unknown = pair?.key ?? node;
        if (!isNode(position)) break;
        offset = position.range?.[0];
      }
      return offset === undefined ? undefined : lineAt(offset);
    },
  };
}
