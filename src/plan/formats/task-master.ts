// Reads Task Master's tasks.json, with its tasks at the root or under tags. Subtasks are the steps of their task.
import { formatCount } from "../../base/text/clip.js";
import { type Document, isRecord } from "../../documents/document.js";
import { looksLikeCommand } from "../import/commands.js";
import { readItemState } from "../import/files-and-status.js";
import { readGateField } from "../import/gates.js";
import type { Item, Notes, ParsedPlan } from "../import/item.js";
import { deferDependents } from "../import/order.js";
import { Row, findKey, findValue, readIds, readRows, toText, toTexts } from "../import/records.js";
import { defineReader } from "./reader.js";

export const taskMasterReader = defineReader("document", {
  format: "task-master",
  help: ["Task Master", "its tasks.json"],
  rank: (document) => (isTaskMaster(document.value) ? 50 : 0),
  read: readTaskMaster,
});

/** The tasks of a tag, which holds them under `tasks` or is itself their list. */
function findTasks(tag: unknown): unknown[] | undefined {
  const tasks = findValue(tag, "tasks");
  if (Array.isArray(tasks)) return tasks as unknown[];
  const isTask = (task: unknown): unknown =>
    findKey(task, "title") && findKey(task, "status", "dependencies", "subtasks");
  return Array.isArray(tag) && tag.some(isTask) ? (tag as unknown[]) : undefined;
}

/** Beside an untagged list of tasks, another list is no tag. */
function listTags(value: unknown): string[] {
  const isUntagged = Array.isArray(findValue(value, "tasks"));
  return Object.entries(isRecord(value) ? value : {}).flatMap(([tag, held]) =>
    findTasks(held) && !(isUntagged && Array.isArray(held)) ? tag : [],
  );
}

function isTaskMaster(value: unknown): boolean {
  const tasks = findValue(value, "tasks");
  if (!Array.isArray(tasks)) return listTags(value).length > 0;
  const any = (...keys: string[]): boolean => tasks.some((task) => findKey(task, ...keys));
  return (
    any("test_strategy", "subtasks", "details", "status") &&
    !any("gate", "needs", "objective", "run") &&
    !findKey(value, "defaults")
  );
}

function readTaskMaster(document: Document, notes: Notes): ParsedPlan {
  const root = document.value;
  const sizeOf = (tag: string): number => findTasks(findValue(root, tag))?.length ?? 0;
  const tags = listTags(root).filter((name) => sizeOf(name) > 0);
  const tag =
    tags.find((name) => name === "master") ?? (findKey(root, "tasks") && !tags.includes("tasks") ? undefined : tags[0]);
  for (const other of tags.filter((name) => name !== tag)) {
    const message = `the tag "${other}" has ${formatCount(sizeOf(other), "task")}, which were not read: only ${tag ?? "the untagged list"} is. To run them, save that tag in a file of its own.`;
    notes.warn({ file: document.file, line: document.lineOf([other]) }, message);
  }
  const holder = tag === undefined ? root : findValue(root, tag);
  const path = [
    ...(tag === undefined ? [] : [tag]),
    ...(Array.isArray(holder) ? [] : [findKey(holder, "tasks") ?? "tasks"]),
  ];
  const items = readRows(document, path, findTasks(holder) ?? findValue(holder, "tasks") ?? [], notes).map((row) =>
    buildItem(row, notes),
  );
  const ids = new Set(items.map(({ id }) => id));
  for (const item of items) {
    // "2.1" is a subtask, which lands with its task.
    const owners = item.needs?.map((id) => (ids.has(id) ? id : id.replace(/\..*/, "")));
    item.needs = owners?.filter((id, at) => id !== item.id || item.needs?.[at] === id);
  }
  deferDependents(items);
  return { items };
}

function formatSubtask(row: Row, parent: string): string {
  const state = readItemState(toText(row.take("status")));
  const heading = `### Subtask ${parent}.${row.place.id}: ${toText(row.take("title"))}`;
  if (state === "done" || state === "dropped")
    return `${heading}\n\n${state === "done" ? "Already done; do not do it again." : "Skipped; leave it undone."}`;
  const after = readIds(row.take("dependencies"));
  row.take("priority");
  return [
    heading + (after.length > 0 ? ` (after ${after.join(", ")})` : ""),
    toText(row.take("description")),
    toText(row.take("details")),
    ...row.rest(),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function buildItem(row: Row, notes: Notes): Item {
  const { id } = row.place;
  const isDone = readItemState(toText(row.take("status"))) === "done";
  const listed = row.take("subtasks");
  const entries: unknown[] = Array.isArray(listed) ? listed : [];
  const subtasks = entries.map((entry, at) =>
    isRecord(entry) ? new Row(row.document, [...row.path, "subtasks", at], entry) : toText(entry),
  );
  const strategy = toText(row.take("test_strategy")).trim();
  const gate = looksLikeCommand(strategy.replace(/^`(.*)`$/, "$1"), false)
    ? readGateField(id, strategy, notes).gate
    : undefined;
  const acceptance = [...toTexts(row.take("acceptance_criteria")), ...toTexts(strategy)];
  const needs = row.has("dependencies", "depends_on") ? readIds(row.take("dependencies", "depends_on")) : undefined;
  const title = toText(row.take("title", "name"));
  row.take("priority");
  const own = [toText(row.take("description")), toText(row.take("details"))];
  const open = subtasks
    .filter((one) => one instanceof Row)
    .filter((one) => (readItemState(toText(one.take("status"))) ?? "open") === "open");
  const finished = subtasks.length > 0 && open.length === 0 && subtasks.every((one) => one instanceof Row);
  if (finished && !isDone) notes.assume(`${id}: none of its subtasks is open, so it may change nothing`);
  const steps = subtasks.map((one) => (one instanceof Row ? formatSubtask(one, id) : `- ${one}`));
  return {
    ...row.describe(title, [...own, ...row.rest(), ...steps], notes),
    needs,
    fields: { gate, acceptance, allow_empty: finished || undefined },
    write: ({ status, amended }) => [
      ...row.write(status === "done" ? { status: "done" } : {}, amended, { title: ["title"] }),
      ...(status === "done" ? open.flatMap((one) => one.write({ status: "done" })) : []),
    ],
  };
}
