// Reads calls, names and functions in the same way for every grammar.
import { type SyntaxNode, getChild, listNamed } from "../syntax.js";

const CALL = /^(call|method_invocation|macro_invocation|(\w*call|invocation|new|object_creation)_expression)$/;
const MEMBER = /^(attribute|field_access|scoped_identifier|(member|member_access|selector|field)_expression)$/;
const NAME = /^(\w*identifier|name|variable_name|constant|instance_variable)$/;
const FUNCTION = /function(_(expression|declaration|definition|item))?$|^(method|lambda|closure|func_literal|do_block)/;
const WRAPPER = /^(argument|literal_element|await|(await|parenthesized|try|non_null|reference)_expression)$/;

export const isCall = ({ type, named }: SyntaxNode): boolean => named && CALL.test(type);
export const isMember = ({ type }: SyntaxNode): boolean => MEMBER.test(type);
export const isName = ({ type, named }: SyntaxNode): boolean => named && NAME.test(type);

export function isFunction(node: SyntaxNode): boolean {
  return node.named && FUNCTION.test(node.type) && !isCall(node) && !node.type.endsWith("parameters");
}

/** Looks through brackets, `await` and other nodes that do not change a value. */
export function unwrapValue(node: SyntaxNode): SyntaxNode {
  const inner = WRAPPER.test(node.type) ? listNamed(node).at(-1) : undefined;
  return inner ? unwrapValue(inner) : node;
}

/** One step of a chain such as `expect(a).not.toBe(b)`. */
export interface ChainLink {
  /** Empty for a step that is no name, such as a list or a second call of a result. */
  name: string;
  /** Undefined if this step is not called. */
  args?: SyntaxNode[];
  /** The chain up to and with this step. */
  node: SyntaxNode;
}

/** Lists the steps of a chain of members and calls, from left to right. Any other value is a chain of one step. */
export function readChain(value: SyntaxNode): ChainLink[] {
  const links: ChainLink[] = [];
  let call: Omit<ChainLink, "name"> | undefined;
  for (let next: SyntaxNode | undefined = value; next;) {
    const node = unwrapValue(next);
    if (isCall(node)) {
      if (call) links.push({ name: "", ...call });
      call = { node, args: listArguments(node) };
      next = getChild(node, "function", "constructor", "macro", "type");
      if (next) continue;
    }
    const isStep = isCall(node) || isMember(node);
    const name = isStep ? getChild(node, "property", "attribute", "field", "name", "method") : node;
    links.push({ name: name && (isName(name) || name.type === "generic_name") ? name.text : "", node, ...call });
    call = undefined;
    next = isStep ? getChild(node, "object", "operand", "value", "expression", "receiver", "scope", "path") : undefined;
  }
  return links.reverse();
}

function listArguments(call: SyntaxNode): SyntaxNode[] {
  const list = getChild(call, "arguments") ?? call.children.find(({ type }) => /^(arguments|token_tree)$/.test(type));
  const isSingle = list?.type === "template_string" || list?.type === "generator_expression";
  return isSingle ? [list] : listNamed(list).map(unwrapValue);
}
