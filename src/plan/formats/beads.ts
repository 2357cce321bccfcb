// Reads the `issues.jsonl` of beads. An epic is a task too: it comes after its children, and does what they left.
import { addTo } from "../../base/groups.js";
import type { Document } from "../../documents/document.js";
import type { Item, Notes, ParsedPlan } from "../import/item.js";
import { deferDependents } from "../import/order.js";
import { type Row, findKey, findValue, readRows, toText, toTexts } from "../import/records.js";
import { defineReader } from "./reader.js";

export const beadsReader = defineReader("document", {
  format: "beads",
  help: ["beads", "its issues.jsonl"],
  rank: ({ value }) => (Array.isArray(value) && value.some((issue) => findKey(issue, "issue_type")) ? 65 : 0),
  read: readBeads,
});

const DEEPEST_NESTING = 16;
const DEFAULT_PRIORITY = "2";

/** The ids that an issue points to with links of these types. Other types, such as `related`, give no order. */
function listLinks(row: Row | undefined, ...types: string[]): string[] {
  const links = row?.take("dependencies");
  return (Array.isArray(links) ? links : [])
    .filter((link) => types.includes(toText(findValue(link, "type", "dependency_type")) || "blocks"))
    .map((link) => toText(findValue(link, "depends_on_id", "id") ?? link));
}

function readBeads(document: Document, notes: Notes): ParsedPlan {
  const readPriority = (row: Row): number =>
    Number(toText(row.take("priority")).replace(/\D/g, "") || DEFAULT_PRIORITY);
  const rows = readRows(document, [], document.value, notes)
    .filter((row) => (toText(row.take("_type")) || "issue") === "issue")
    .toSorted((a, b) => readPriority(a) - readPriority(b));
  const issues = rows.map((row) => ({ row, item: buildItem(row, notes) }));
  const byId = new Map(issues.map((issue) => [issue.item.id, issue]));
  const listAncestors = (id: string): string[] => {
    const line = new Set([id]);
    for (const next of line)
      for (const parent of listLinks(byId.get(next)?.row, "parent-child", "parent"))
        if (line.size < DEEPEST_NESTING) line.add(parent);
    return [...line].slice(1).filter((one) => byId.has(one));
  };
  const open = issues.filter(({ item }) => !item.done && item.dropped === undefined);
  const children = new Map<string, string[]>();
  for (const { item } of open) for (const parent of listAncestors(item.id)) addTo(children, parent, item.id);
  for (const { row, item } of open) {
    const ancestors = listAncestors(item.id);
    const listBlockers = (id: string): string[] => listLinks(byId.get(id)?.row, "blocks", "blocked-by", "waits-for");
    // What blocks an epic blocks its children, unless it is one of them.
    const inherited = ancestors.flatMap((id) => listBlockers(id).filter((one) => !listAncestors(one).includes(id)));
    const blockers = [...listBlockers(item.id), ...inherited].filter((id) => !ancestors.includes(id));
    const isLive = (id: string): boolean => byId.has(id) && !/tombstone|pinned/.test(byId.get(id)?.item.dropped ?? "");
    for (const id of blockers.filter((one) => !isLive(one)))
      notes.warn(item, `${item.id} depends on ${id}, which is no issue to be done in this file. It runs without it.`);
    item.needs = [...blockers.filter(isLive), ...(children.get(item.id) ?? [])];
    item.parents = ancestors;
    const above = ancestors.toReversed().flatMap((id) => byId.get(id)?.item ?? []);
    item.context = above.map(({ title, text }) => ({ title: `This task is part of: ${title}`, text }));
    if (!children.has(item.id) && toText(row.take("issue_type")) !== "epic") continue;
    item.fields.allow_empty = true;
    item.context.push({ title: "The issues under this one are done before it. Do only what they left." });
    notes.assume(`${item.id}: it gathers other issues, so it runs after them and may change nothing`);
  }
  const items = issues.map(({ item }) => item);
  deferDependents(items);
  return { items };
}

function buildItem(row: Row, notes: Notes): Item {
  const [title, comments] = [toText(row.take("title")), row.take("comments")];
  const remarks = (Array.isArray(comments) ? comments : []).map((comment) => findValue(comment, "text"));
  const parts = [row.take("description"), row.take("design"), row.take("notes"), ...remarks];
  return {
    ...row.describe(title, [title, ...toTexts(parts)], notes),
    needs: [],
    fields: { acceptance: toTexts(row.take("acceptance_criteria")) },
    write({ status, amended, date, time = `${date}T00:00:00Z` }) {
      // beads takes a changed line only if it is newer than its own copy, and a closed issue must say when it closed.
      return row.write(status === "done" ? { status: "closed", updated_at: time, closed_at: time } : {}, amended);
    },
  };
}
