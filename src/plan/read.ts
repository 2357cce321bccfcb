import path from "node:path";
import { quoteForShell } from "../base/text/escape.js";
import { type WrittenPlan, planSchema } from "../config/plan-schema.js";
import { checkDocument } from "../documents/check.js";
import { type Document, isRecord } from "../documents/document.js";
import type { TextEdit } from "../documents/edits.js";
import { type Problem, Problems, refuse } from "../documents/problems.js";
import { READERS, chooseReader } from "./formats/index.js";
import { type Item, type ItemProgress, Notes, type ParsedPlan, type PlanLocation } from "./import/item.js";
import { describePlanLocation, isOpen } from "./import/objective.js";
import { findValue } from "./import/records.js";
import { buildTasks } from "./import/tasks.js";
import { findFeatures } from "./markdown/features.js";
import type { Line } from "./markdown/lines.js";
import { parseContent, requireWithinLimit } from "./parse-content.js";

/** Where one task comes from. */
export interface TaskOrigin {
  items: Item[];
  /** The task's text in the source, without what countersign adds to it. */
  substance: string;
}

/** A plan in the native shape, before defaults are applied. It is usable only if `problems` holds no error. */
export interface ReadPlan extends Pick<ParsedPlan, "pick" | "finish"> {
  format: string;
  plan: WrittenPlan & { name: string };
  /** One for each task of `plan`. */
  origins: TaskOrigin[];
  /** The assumptions that were made in reading it. */
  assumed: string[];
  /** Gives the source's line for a path in `plan`. */
  document: Document;
  problems: Problem[];
}

/** `saved` is the text of a file, or the bundle of a folder. */
export function readPlan(
  file: string,
  saved: string,
  location: PlanLocation = { path: file, folder: path.dirname(file), siblings: [], agents: [] },
  storedFormat?: string,
): ReadPlan {
  const notes = new Notes();
  const content = parseContent(file, saved, notes);
  const reader = chooseReader(content, storedFormat);
  if (reader)
    return { format: reader.format, ...convertToNative(file, reader.read(content, notes, location), location, notes) };
  if (content.document) return readNative(content.document);

  const { markdown } = content;
  if (markdown?.unclosed)
    refuse(file, "this block is never closed, and no task stands before it. Close it.", markdown.unclosed.number);
  return refuseAsEmpty(file, markdown && findFeatures(markdown).checkboxes[0]?.line);
}

/** `suspect` is a line that looks like a task. */
function refuseAsEmpty(file: string, suspect?: Line): never {
  const formats = [
    ["native", "YAML or JSON with a `tasks` list; `countersign init` writes a starter"] as const,
    ...READERS.flatMap(({ help }) => (help ? [help] : [])),
  ].map(([name, look]) => `  ${name.padEnd(12)} ${look}`);
  const cause = suspect
    ? "this plan has no tasks: its checkboxes are empty, or only list criteria and checks."
    : "this plan has no tasks in a form that countersign reads.";
  const name = quoteForShell(file);
  const cures = [
    `To run all of it as one task:  countersign do ${name}`,
    `To have an agent split it:     countersign draft ${name} --write plan.yaml`,
  ];
  return refuse(file, [cause, ...cures, "Or write it in one of these forms:", ...formats].join("\n"), suspect?.number);
}

function readNative(document: Document): ReadPlan {
  const { file } = document;
  const tasks = findValue(document.value, "tasks");
  if (!isRecord(document.value) || (Array.isArray(tasks) && tasks.length === 0)) refuseAsEmpty(file);
  if (Array.isArray(tasks)) requireWithinLimit(file, tasks.length);
  const { value, problems } = checkDocument(document, planSchema);
  if (!value) throw new Problems(problems);
  const origins = value.tasks.map(({ id, title, objective = "", done = false, dropped }, index): TaskOrigin => {
    const write = ({ status, amended }: ItemProgress): TextEdit[] =>
      document.set?.(["tasks", index], { ...amended, ...(status === "done" && { done: true }) }) ?? [];
    const item = { id, title: title?.trim() ? title : id, file, text: objective, done, dropped, fields: {}, write };
    return { items: [item], substance: objective };
  });
  const plan = { ...value, name: value.name ?? path.parse(file).name };
  return { format: "native", plan, origins, assumed: [], document, problems };
}

/** Names a plan after its file, or after its folder if the file is `tasks.md`, as in `specs/003-search/tasks.md`. */
function namePlan(file: string, { path: place }: PlanLocation): string {
  const { name } = path.parse(file);
  const folder = path.basename(path.dirname(place));
  return name === "tasks" && !/^(?:\.|tasks$|$)/.test(folder) ? folder : name;
}

function convertToNative(
  file: string,
  parsed: ParsedPlan,
  location: PlanLocation,
  notes: Notes,
): Omit<ReadPlan, "format"> {
  const { items, pick, finish } = parsed;
  if (items.length === 0 && notes.problems.some(({ severity }) => severity === "error"))
    throw new Problems(notes.problems);
  if (items.length === 0) refuseAsEmpty(file);
  requireWithinLimit(file, items.length);
  const tasks = buildTasks(items, describePlanLocation(location), notes);
  const source = ([key, index]: readonly PropertyKey[]): Item | undefined =>
    key === "tasks" ? tasks[Number(index)]?.items[0] : undefined;
  const document: Document = {
    file,
    value: { ...parsed.plan, tasks: tasks.map(({ task }) => task) },
    lineOf: (keys) => source(keys)?.line,
    fileOf: (keys) => source(keys)?.file,
  };
  const { value, problems } = checkDocument(document, planSchema);
  if (!value) throw new Problems([...notes.problems, ...problems]);
  const origins = tasks.map(({ items: own }) => ({
    items: own,
    substance: own
      .filter(isOpen)
      .map(({ substance, text }) => substance ?? text)
      .join("\n"),
  }));
  const plan = { ...value, name: namePlan(file, location) };
  return {
    pick,
    finish,
    plan,
    origins,
    assumed: notes.assumed,
    document,
    problems: [...notes.problems, ...problems],
  };
}
