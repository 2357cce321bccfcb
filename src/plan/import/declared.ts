// What the readers of headed tasks share.
import { oneLine } from "../../base/text/escape.js";
import type { Item, Notes } from "./item.js";
import { scopeOf } from "./paths.js";

/** A task's scope from its declared files. A list that cannot be read whole would refuse honest work, so it is none. */
export function declaredFiles(id: string, entries: readonly string[], notes: Notes): string[] | undefined {
  const { files, unclear } = scopeOf(entries);
  if (unclear === undefined) return files.length > 0 ? files : undefined;
  notes.assume(
    `${id}: "${oneLine(unclear, 60)}" names no path in the repository, so its scope is its approved proposal`,
  );
  return undefined;
}

/** For a format without a done mark of its own, whose author has ticked the steps or noted a status all the same. */
export function flagAsMaybeDone(item: Item, notes: Notes): void {
  if (item.done || item.dropped !== undefined) return;
  item.fields.allow_empty = true;
  const cure = `To skip it, add the line "Countersigned: yes" to it.`;
  notes.warn(
    item,
    `task ${item.id} looks done, but this format has no done mark, so it runs and may change nothing. ${cure}`,
  );
}

const DONE = /^(?:done|completed?|finished|passed|closed|merged|implemented|已?完成|完了)(?!\p{L})/u;
/** What may follow such a word: a remark, or when and where. "Complete in May" is an order. */
const REMARK = /^(?:\s*$|\s*[^\p{L}\s]|\s(?:successfully|and (?:merged|verified|tested))\b)/u;
const CIRCUMSTANCE = /^(?!complete )\S+ (?:on|in|by|at|via|as of)\b/;
const RESERVATION =
  /\b(?:except|but|apart|partly|partial(?:ly)?|mostly|not|still|pending|remaining|missing|todo|once|when|if|until)\b|\?|(?<!\d)\d\d? ?%/;
const DROPPED =
  /^(?:cancell?ed|skipped|skip(?! ?\p{L})|dropped|deferred|abandoned|obsolete|superseded|won'?t[ _-]?(?:do|fix)|已?取消)/u;
const OPEN =
  /^(?:$|pending|open|to[ _-]?do|new|ready|draft|planned|not[ _-]|in[ _-]?(?:progress|review)|doing|active|review|blocked|failed|running|waiting|backlog|待|进行)/;

/** What a status says of an item. A sentence that only starts like "done" says nothing. */
export function stateOf(status: string): "done" | "dropped" | "open" | undefined {
  const text = status.toLowerCase();
  const word = text.replace(/^[^\p{L}]+/u, "");
  if (word === "" && /[✅✔✓]/.test(status)) return "done";
  if (DONE.test(word)) {
    const plain = REMARK.test(word.replace(DONE, "")) || CIRCUMSTANCE.test(word);
    return plain && !RESERVATION.test(text) ? "done" : undefined;
  }
  if (DROPPED.test(word)) return "dropped";
  return OPEN.test(word) ? "open" : undefined;
}

/** Reads a status field. One that is not understood is reported, and the item runs. */
export function statusOf(
  status: string,
  place: Pick<Item, "id" | "file" | "line">,
  notes: Notes,
): Pick<Item, "done" | "dropped"> {
  const state = stateOf(status);
  if (state === undefined)
    notes.warn(
      place,
      `the status "${oneLine(status, 40)}" of ${place.id} is not known, so it counts as open. Write done, pending or cancelled.`,
    );
  return { done: state === "done", dropped: state === "dropped" ? `its status is ${oneLine(status, 80)}` : undefined };
}

/** "Checkpoint: all works" hands over to a person, and "Checkpoint saving" is a feature. */
export function isCheckpoint(title: string): boolean {
  return /^(?:(?:final|human|manual|user) check ?point\b|check ?point(?:$|\s*[^\p{L}\s-]|\s*-(?!\p{L})| (?:\p{L}\b|review|verif|validat|ensure|confirm|approv|after|before|phase)))/iu.test(
    title,
  );
}
