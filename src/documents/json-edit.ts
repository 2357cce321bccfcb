import { type Node, findNodeAtLocation } from "jsonc-parser";
import { requireDefined } from "../base/errors.js";
import { type Path, isRecord, isSameKey } from "./document.js";
import { type TextEdit, insertAt } from "./edits.js";

/** The edits that set fields of the object at `path`, laid out like its other fields. */
export function setInJson(text: string, root: Node | undefined, path: Path, fields: object): TextEdit[] {
  const owner = path.reduce<Node | undefined>(
    (node, key) => node && (typeof key === "number" ? findNodeAtLocation(node, [key]) : findValue(node, String(key))),
    root,
  );
  return setFields(text, requireDefined(owner, "the object to edit"), fields);
}

function findValue(object: Node, name: string): Node | undefined {
  return object.children?.find(({ children }) => isSameKey(String(children?.[0]?.value), name))?.children?.[1];
}

function setFields(text: string, object: Node, fields: object): TextEdit[] {
  return Object.entries(fields).flatMap(([name, value]: [string, unknown]) => {
    const old = findValue(object, name);
    const last = object.children?.at(-1);
    if (!old) {
      const [key, held] = requireDefined(last, "a field to follow").children ?? [];
      const tight = key && held && held.offset - key.offset - key.length === 1;
      return last ? addAfter(text, last, `${JSON.stringify(name)}:${tight ? "" : " "}${JSON.stringify(value)}`) : [];
    }
    const members = old.children ?? [];
    const end = members.at(-1);
    if (end && old.type === "object" && isRecord(value)) return setFields(text, old, value);
    if (end && old.type === "array" && Array.isArray(value) && members.every((one, at) => one.value === value[at])) {
      return value.slice(members.length).map((added) => addAfter(text, end, JSON.stringify(added)));
    }
    return { start: old.offset, end: old.offset + old.length, text: JSON.stringify(value) };
  });
}

/** Adds a member after another, behind the same white space. */
function addAfter(text: string, member: Node, added: string): TextEdit {
  let start = member.offset;
  while (/[ \t]/.test(text.charAt(start - 1))) start--;
  const space = text.slice(text[start - 1] === "\n" ? start - 1 : start, member.offset);
  return insertAt(member.offset + member.length, `,${space}${added}`);
}
