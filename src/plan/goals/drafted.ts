// Turns the plan that an agent drafted into a native plan. The agent may have read an issue that anyone wrote, so only
// its descriptions are taken over: no command, and no waiver.
import { Document, type YAMLMap } from "yaml";
import { tidyPattern } from "../../base/paths/globs.js";
import { declaresDependencies } from "../../base/paths/manifests.js";
import { listSome } from "../../base/text/clip.js";
import { disarmTitle } from "../../base/text/code-host.js";
import { toOneLine } from "../../base/text/escape.js";
import { isRecord } from "../../documents/document.js";
import type { Flags } from "../../model/flags.js";
import type { Goal } from "./goal.js";

const PLAN_FIELDS = ["decisions", "assumptions"];
const TASK_FIELDS = ["id", "title", "objective", "needs", "files", "acceptance", "provides", "test_first"];
const REQUIRED = ["objective", "files", "acceptance"];

/** What each waiver would allow. */
const WAIVERS = new Map([
  ["changes_tests", "change or remove existing tests"],
  ["allow_empty", "change nothing"],
  ["mode", "be audited in another mode"],
  ["known_failures", "leave these tests red"],
]);

/** Something that the plan does not grant until a person says so. */
export interface Waiver {
  /** It is absent for a waiver of the whole plan. */
  task?: string;
  field: string;
  value: unknown;
  effect: string;
}

export interface DraftedPlan {
  /** The plan as YAML, with each waiver as a comment. */
  text: string;
  waivers: Waiver[];
  /** What the agent should mend, although the plan may be usable as it is. */
  flaws: string[];
  /** What the plan allows that a person might overlook. */
  notes: string[];
}

export interface DraftContext extends Pick<Flags, "agent" | "gate" | "setup"> {
  goal: Goal;
  /** The paths of the plan, the config and the policies. */
  guarded: readonly string[];
}

type Fields = Record<string, unknown>;
type Remarks = Omit<DraftedPlan, "text">;

/** A model with a strict schema has to give every field, and gives these for the ones that it does not mean. */
function isUnset(value: unknown): boolean {
  return value === undefined || value === false || value === "" || (Array.isArray(value) && value.length === 0);
}

function takeFields(given: Fields, allowed: readonly string[], remarks: Remarks, task?: string): Fields {
  const others = Object.keys(given).filter((field) => !allowed.includes(field) && !isUnset(given[field]));
  for (const field of others) {
    const effect = WAIVERS.get(field);
    if (effect) remarks.waivers.push({ task, field, value: given[field], effect });
  }
  const refused = others.filter((field) => !WAIVERS.has(field));
  if (refused.length > 0) {
    const owner = task === undefined ? "the plan" : `task "${task}"`;
    remarks.flaws.push(`${owner} sets ${listSome(refused)}, which a draft may not, so that is left out.`);
  }
  return Object.fromEntries(allowed.flatMap((field) => (isUnset(given[field]) ? [] : [[field, given[field]]])));
}

function disarmId(id: unknown): unknown {
  return typeof id === "string" ? disarmTitle(id) : id;
}

function takeTask(given: Fields, guarded: readonly string[], remarks: Remarks): Fields {
  const id = String(disarmId(given.id));
  const task = takeFields(given, TASK_FIELDS, remarks, id);
  const missing = REQUIRED.filter((field) => task[field] === undefined);
  if (missing.length > 0) remarks.flaws.push(`task "${id}" has no ${missing.join(" and no ")}.`);
  // The id becomes a commit's trailer, and the title, or else the id, its message.
  if (task.id !== undefined) task.id = disarmId(task.id);
  if (task.needs !== undefined) task.needs = [task.needs].flat().map(disarmId);
  const title = task.title ?? task.id;
  if (typeof title === "string") task.title = disarmTitle(toOneLine(title));
  if (task.files === undefined) return task;

  const files = [task.files].flat().map((file) => (typeof file === "string" ? tidyPattern(file) : file));
  const isGuarded = (file: unknown): boolean => guarded.includes(String(file).replaceAll("\\", ""));
  if (files.some(isGuarded)) {
    const effect = "change the plan, the config or the policies that judge it";
    remarks.waivers.push({ task: id, field: "files", value: files, effect });
  }
  const manifests = files.map(String).filter((file) => declaresDependencies(file) || /^[*/]+$/.test(file));
  if (manifests.length > 0)
    remarks.notes.push(`task "${id}" may install packages, as its files hold ${listSome(manifests)}.`);
  return { ...task, files: files.filter((file) => !isGuarded(file)) };
}

export function describeWaiver({ task, effect }: Waiver): string {
  return `${task === undefined ? "The plan" : `Task "${toOneLine(task, 80)}"`} asks to ${effect}`;
}

/** JSON is YAML too, and fits on one line. */
export function formatWaiverField({ field, value }: Waiver): string {
  return `${field}: ${toOneLine(JSON.stringify(value), 4000)}`;
}

function formatYaml(plan: Fields, waivers: readonly Waiver[]): string {
  const document = new Document(plan, { aliasDuplicateObjects: false });
  document.commentBefore = " An agent drafted this plan. Read it before you run it.";
  const ids = Array.isArray(plan.tasks) ? plan.tasks.map((task) => isRecord(task) && String(task.id)) : [];
  for (const waiver of waivers) {
    const owner = document.getIn(waiver.task === undefined ? [] : ["tasks", ids.indexOf(waiver.task)]) as YAMLMap;
    const lines = [owner.comment, ` ${describeWaiver(waiver)}. To grant that, set:`, ` ${formatWaiverField(waiver)}`];
    owner.comment = lines.filter(Boolean).join("\n");
  }
  return document.toString({ lineWidth: 0 });
}

/**
 * A field that has the wrong shape is kept, for the plan checker to name. But `tasks` is always a list, or the file could
 * be read in another format, whose fields hold commands.
 */
export function takeDraftedPlan(given: Fields, { goal, guarded, agent, gate, setup }: DraftContext): DraftedPlan {
  const remarks: Remarks = { waivers: [], flaws: [], notes: [] };
  const own = takeFields({ ...given, name: undefined, tasks: undefined }, PLAN_FIELDS, remarks);
  const tasks = Array.isArray(given.tasks)
    ? given.tasks.map((task: unknown) => (isRecord(task) ? takeTask(task, guarded, remarks) : task))
    : [];
  if (tasks.length === 0) remarks.flaws.push("the plan must have `tasks`, a list of at least one task.");
  const defaults = (agent ?? gate) === undefined ? undefined : { agent, gate };
  const plan = { name: goal.title, issue: goal.issue, ...own, setup, defaults, tasks };
  return { text: formatYaml(plan, remarks.waivers), ...remarks };
}
