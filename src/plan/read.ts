import path from "node:path";
import { LIMITS } from "../base/limits.js";
import { count } from "../base/text/clip.js";
import { type WrittenPlan, planSchema } from "../config/plan-schema.js";
import { check } from "../documents/check.js";
import { type Document, isRecord } from "../documents/document.js";
import type { TextEdit } from "../documents/edits.js";
import { parseData, unfenced } from "../documents/parse.js";
import { type Problem, Problems, refuse } from "../documents/problems.js";
import { replaceNoBreakSpaces } from "../documents/spaces.js";
import { bundleIn } from "./bundle.js";
import { countTasks } from "./count.js";
import { isData, readData, readFolder, readText, refuseAsEmpty } from "./formats/recognise.js";
import { type Item, type ItemProgress, Notes, type ParsedPlan, type PlanLocation } from "./import/item.js";
import { isOpen, pointerTo } from "./import/objective.js";
import { valueIn } from "./import/records.js";
import { tasksFrom } from "./import/tasks.js";

/** Where one task comes from. */
export interface TaskOrigin {
  items: Item[];
  /** Its own words, without what countersign adds to them. */
  substance: string;
}

/** A plan in the native shape, before defaults are applied. It is usable only if `problems` holds no error. */
export interface ReadPlan extends Pick<ParsedPlan, "format" | "pick" | "finish"> {
  plan: WrittenPlan & { name: string };
  /** One for each task of `plan`. */
  origins: TaskOrigin[];
  /** The choices that reading it took. */
  assumed: string[];
  /** Gives the source's line for a path in `plan`. */
  document: Document;
  problems: Problem[];
}

/** `text` is a file's, or a folder's bundle. */
export function readPlan(
  file: string,
  saved: string,
  setting: PlanLocation = { path: file, folder: path.dirname(file), siblings: [], agents: [] },
): ReadPlan {
  const notes = new Notes();
  const text = unfenced(saved);
  const bundle = bundleIn(text);
  if (bundle) return imported(file, readFolder(file, bundle, setting, notes), setting, notes);
  if (!isData(file, text)) return imported(file, readText(file, text, setting, notes), setting, notes);
  requireWithinLimit(file, countTasks(replaceNoBreakSpaces(text)));
  const document = parseData(file, text);
  const reading = readData(document, notes);
  return reading ? imported(file, reading, setting, notes) : native(document);
}

function requireWithinLimit(file: string, tasks: number): void {
  if (tasks <= LIMITS.planTasks) return;
  refuse(file, `${count(tasks, "task")} is past the limit of ${count(LIMITS.planTasks, "task")}. Split the plan.`);
}

function native(document: Document): ReadPlan {
  const { file } = document;
  const tasks = valueIn(document.value, "tasks");
  if (!isRecord(document.value) || (Array.isArray(tasks) && tasks.length === 0)) refuseAsEmpty(file);
  if (Array.isArray(tasks)) requireWithinLimit(file, tasks.length);
  const { value, problems } = check(document, planSchema);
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

/** `specs/003-search/tasks.md` is better known as "003-search". */
function nameOf(file: string, { path: place }: PlanLocation): string {
  const { name } = path.parse(file);
  const folder = path.basename(path.dirname(place));
  return name === "tasks" && !/^(?:\.|tasks$|$)/.test(folder) ? folder : name;
}

function imported(file: string, reading: ParsedPlan, setting: PlanLocation, notes: Notes): ReadPlan {
  const { format, items, pick, finish } = reading;
  if (items.length === 0 && notes.problems.some(({ severity }) => severity === "error"))
    throw new Problems(notes.problems);
  if (items.length === 0) refuseAsEmpty(file);
  requireWithinLimit(file, items.length);
  const tasks = tasksFrom(items, pointerTo(setting), notes);
  const source = ([key, index]: readonly PropertyKey[]): Item | undefined =>
    key === "tasks" ? tasks[Number(index)]?.items[0] : undefined;
  const document: Document = {
    file,
    value: { ...reading.plan, tasks: tasks.map(({ task }) => task) },
    lineOf: (keys) => source(keys)?.line,
    fileOf: (keys) => source(keys)?.file,
  };
  const { value, problems } = check(document, planSchema);
  if (!value) throw new Problems([...notes.problems, ...problems]);
  const origins = tasks.map(({ items: own }) => ({
    items: own,
    substance: own
      .filter(isOpen)
      .map(({ substance, text }) => substance ?? text)
      .join("\n"),
  }));
  const plan = { ...value, name: nameOf(file, setting) };
  return {
    format,
    pick,
    finish,
    plan,
    origins,
    assumed: notes.assumed,
    document,
    problems: [...notes.problems, ...problems],
  };
}
