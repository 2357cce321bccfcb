// What a format's reader gives: the source's own work items, before they become tasks.
import { listSome } from "../../base/text/clip.js";
import type { TextEdit } from "../../documents/edits.js";
import type { Problem } from "../../documents/problems.js";

/** Native task fields as the source gives them. The native schema checks them afterwards. */
export interface ItemFields {
  files?: string[];
  gate?: string;
  acceptance?: string[];
  commit?: string;
  human_gate?: boolean;
  allow_empty?: boolean;
  [field: string]: unknown;
}

/** A heading, a phase or a parent. Its text goes into the brief of every task under it. */
export interface Group {
  title: string;
  text?: string;
  acceptance?: string[];
  /** How many characters of `text` a brief gets, if that is more than the usual. */
  room?: number;
}

/** The group of the items that stand under no heading. */
export const UNHEADED: Group = { title: "" };

export interface Item {
  id: string;
  title: string;
  file: string;
  line?: number;
  /** The item's full text, for the brief. */
  text: string;
  /** The part of `text` that says what to do and when it is done, if that is not all of it. */
  substance?: string;
  done: boolean;
  /** Why it is not to be run. */
  dropped?: string;
  /** The ids that it needs. If they are given, its place in the file does not count. */
  needs?: string[];
  /** The ids of the items that it follows according to the prose, in addition to those before it in the file. */
  after?: string[];
  /** Neighbours with the same mark may run side by side. */
  parallel?: string;
  /** Small neighbours of one group become one task. */
  group?: Group;
  /** The groups that it belongs to, outermost first. */
  context?: Group[];
  /** Set if the item ends with tests that fail on purpose. It lists their commands, where they are known. */
  failing?: string[];
  /** Other names by which `--only` finds it, and names by which it finds all that stands under one parent. */
  aliases?: string[];
  parents?: string[];
  fields: ItemFields;
  /** Fields that an earlier `sync` wrote down. They replace those of its task. */
  amended?: Record<string, unknown>;
  /** The edits that put its progress into the source. */
  write(progress: ItemProgress): TextEdit[];
}

/** Names the first few of some items, for a message. */
export function listIds(items: readonly Item[]): string {
  const ids = items.map(({ id }) => id);
  return listSome(ids, 12);
}

export interface Stamp {
  run: string;
  /** The date, written as 2030-01-31. */
  date: string;
  /** The same moment in ISO 8601, for the formats that keep a time. */
  time?: string;
}

/** What a run knows about one item and the source does not say yet. */
export interface ItemProgress extends Stamp {
  status: "pending" | "running" | "waiting" | "done" | "failed" | "blocked" | "skipped";
  commit: string | null;
  /** The fields that accepted amendments changed, with their new values. */
  amended: Record<string, unknown>;
}

export interface ParsedPlan {
  items: Item[];
  /** Native plan fields. */
  plan?: { decisions?: string[]; assumptions?: string[]; setup?: string; validation?: string[]; defaults?: ItemFields };
  /** Only the items with this name are to run, and what they need. */
  pick?: string;
  /** Edits beyond the items' own, given all the items that are now done and a line for each change. */
  finish?: (done: ReadonlySet<Item>, changes: readonly string[], stamp: Stamp) => TextEdit[];
}

/** What a reader knows about where its file lies. */
export interface PlanLocation {
  /** The plan's path as a brief should give it, and that of its folder. */
  path: string;
  folder: string;
  /** The names of what lies beside the plan, or in its folder. Those of folders end in a slash. */
  siblings: readonly string[];
  agents: readonly string[];
}

/** Collects a reader's assumptions, warnings and errors. */
export class Notes {
  readonly assumed: string[] = [];
  readonly problems: Problem[] = [];

  assume(text: string): void {
    this.assumed.push(text);
  }

  warn({ file, line }: Pick<Item, "file" | "line">, message: string): void {
    this.problems.push({ severity: "warning", file, line, message });
  }

  refuse({ file, line }: Pick<Item, "file" | "line">, message: string): void {
    this.problems.push({ severity: "error", file, line, message });
  }
}
