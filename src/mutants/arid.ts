// Arid code is code that nobody would write a test for. A mutant of it would survive and teach nothing.
import { readBranch, listStatements } from "../changed-source/shapes.js";
import { isCall, isFunction, readChain } from "../languages/reader/calls.js";
import { type SyntaxNode, listNamed } from "../languages/syntax.js";

/** Imports, types, annotations and assertions, and the making of an error, whose wording tests seldom hold. */
const ARID_NODE =
  /import|^use_declaration$|type_(annotation|arguments|alias)|^(type|decorator|attribute_item|attribute_list|annotation|assert_statement|interface_declaration)$|^(throw|raise)_/;
/** The objects and functions that log, measure, wait, or only make the program faster or tidier. */
const ARID_CALLS = [
  /^_*(console|log|logs|logger|logging|slog|tracing|tracer|metrics|statsd|warnings|debug|trace|stderr|error_log)$/i,
  /^(e?print(ln|f)?|Fprint(ln|f)?|puts|warn|dbg|var_dump|printStackTrace|assert|debug_assert\w*|raise|panic|Errorf)$/i,
  /^(sleep|setTimeout|clearTimeout|unref|reserve|with_capacity|ensureCapacity|Grow|flush|close|dispose|(Un|R|RUn)?lock)$/i,
];
/** The test of whether a file is being run as a program. */
const MAIN_GUARD = /__name__ *==|require\.main *===?|import\.meta\.(main|url)|__FILE__ *==/;

export function isArid(node: SyntaxNode): boolean {
  if (ARID_NODE.test(node.type)) return true;
  if (isCall(node)) return isAridCall(node);
  if (node.type === "expression_statement") return listNamed(node).every((part) => isCall(part) && isAridCall(part));
  const branch = readBranch(node);
  if (!branch?.whenTrue) return false;
  const steps = listStatements(branch.whenTrue);
  const onlyLogs = steps.every((step) => isArid(step) && !/\b(throw|raise|panic)\b/.test(step.text));
  return (
    MAIN_GUARD.test(branch.condition.text) || (onlyLogs && !node.children.some(({ field }) => field === "alternative"))
  );
}

function isAridCall(call: SyntaxNode): boolean {
  const chain = readChain(call);
  // `Math.log(x)` is arithmetic, and a function that is handed over is ordinary code.
  if (/^(math|np|numpy)$/i.test(chain[0]?.name ?? "") || chain.at(-1)?.args?.some(isFunction)) return false;
  return chain.some(({ name }) => ARID_CALLS.some((pattern) => pattern.test(name)));
}
