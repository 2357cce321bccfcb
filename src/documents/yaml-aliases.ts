import { type Document as Tree, isAlias, isCollection, isNode, isPair, isScalar } from "yaml";
import { LIMITS } from "../base/limits.js";
import { refuse } from "./problems.js";
import { MOST_TOKENS } from "./size.js";

/** Adds up what the document holds once each alias is written out. An anchor comes before its aliases. */
export function requireSmallExpansion(file: string, tree: Tree): void {
  const total = { values: 0, chars: 0 };
  const anchors = new Map<string | undefined, typeof total>();
  let marks = 0;
  function add({ values, chars }: typeof total): void {
    [total.values, total.chars] = [total.values + values, total.chars + chars];
    if (total.values <= LIMITS.documentTokens && total.chars <= LIMITS.planBytes) return;
    const limit = `${LIMITS.planBytes / 2 ** 20} MiB or ${MOST_TOKENS} values`;
    refuse(file, `with its aliases written out, this is larger than ${limit}. Use fewer aliases, or smaller ones.`);
  }
  function measure(node: unknown): void {
    const before = { ...total };
    if ((isAlias(node) || (isNode(node) && node.anchor !== undefined)) && ++marks > LIMITS.yamlAliases)
      refuse(
        file,
        `this has more than ${LIMITS.yamlAliases.toLocaleString("en")} anchors and aliases. Use \`defaults\` instead.`,
      );
    if (isPair(node)) [node.key, node.value].forEach(measure);
    else if (isAlias(node)) add(anchors.get(node.source) ?? { values: 1, chars: 0 });
    else add({ values: 1, chars: isScalar(node) ? String(node.value).length : 0 });
    if (isCollection(node)) node.items.forEach(measure);
    if (isNode(node) && node.anchor !== undefined)
      anchors.set(node.anchor, { values: total.values - before.values, chars: total.chars - before.chars });
  }
  measure(tree.contents);
}
