// OpenSpec: `- [ ] 1.1 title` under numbered headings, in the file's order.
import type { Notes, ParsedPlan } from "../import/item.js";
import type { Markdown } from "../markdown/lines.js";
import { readTaskOutline } from "../markdown/outline.js";

export function readOpenSpec(markdown: Markdown, notes: Notes): ParsedPlan {
  const { leaves, ...rest } = readTaskOutline(markdown, notes);
  const unheaded = { title: "" };
  const items = leaves.map(({ entry, item, parents }) =>
    Object.assign(item, { group: entry.sections.at(-1) ?? parents[0] ?? unheaded }),
  );
  return { format: "openspec", items, ...rest };
}
