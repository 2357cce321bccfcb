// Finds the code around an assertion that could keep it from failing its test.
import { isFunction } from "../../languages/reader/calls.js";
import { normaliseCode } from "../../languages/reader/literals.js";
import { findNodes, getChild, listAncestors } from "../../languages/syntax.js";
import type { Assertion, TestCase } from "../../languages/test-file.js";

const GUARD = /^(try|if|unless|for|while|with|switch|match|catch|except|rescue|begin|else|ternary|conditional)/;
const WAY_OUT = /^(return|continue|break)(_statement|_expression)?$/;

const waysOut = new WeakMap<TestCase, number[]>();

/** Describes what could keep an assertion from being reached, or its failure from being reported. */
export function describeGuards(test: TestCase, { node }: Assertion): string {
  const leaves = ({ type, text }: Assertion["node"]): boolean =>
    WAY_OUT.test(type) || (type.includes("call") && /^[\w.]*([eE]xit|done)\(/.test(text));
  const exits = waysOut.get(test) ?? findNodes(test.node, leaves).map(({ end }) => end);
  waysOut.set(test, exits);
  const around = listAncestors(node, test.node).filter(
    (one) =>
      one.named && (GUARD.test(one.type) || isFunction(one) || /^(binary_expression|boolean_operator)$/.test(one.type)),
  );
  const parts = around.map((one) => {
    const head =
      getChild(one, "condition", "right", "handler") ?? one.children.find(({ type }) => type === "except_clause");
    return isFunction(one) ? "function" : `${one.type} ${head ? normaliseCode(head) : ""}`;
  });
  return [test.skipped, exits.filter((end) => end <= node.start).length, ...parts].join("\n");
}
