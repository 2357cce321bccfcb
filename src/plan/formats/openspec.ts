// Reads OpenSpec's plans: `- [ ] 1.1 title` under numbered headings, in the file's order.
import { requireDefined } from "../../base/errors.js";
import type { Notes, ParsedPlan } from "../import/item.js";
import { hasNumberedCheckbox } from "../markdown/features.js";
import type { Markdown } from "../markdown/lines.js";
import { readTaskOutline } from "../markdown/outline.js";
import type { PlanReader } from "./reader.js";

export const openSpecReader: PlanReader = {
  format: "openspec",
  help: ["OpenSpec", "- [ ] 1.1 title"],
  rank: ({ markdown }) => (markdown && hasNumberedCheckbox(markdown) ? 50 : 0),
  read: ({ markdown }, notes) => readOpenSpec(requireDefined(markdown, "the Markdown"), notes),
};

function readOpenSpec(markdown: Markdown, notes: Notes): ParsedPlan {
  const { leaves, ...rest } = readTaskOutline(markdown, notes);
  const unheaded = { title: "" };
  const items = leaves.map(({ entry, item, parents }) =>
    Object.assign(item, { group: entry.sections.at(-1) ?? parents[0] ?? unheaded }),
  );
  return { items, ...rest };
}
