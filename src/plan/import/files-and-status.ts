// Reads the declared files and the status of a task that is written as a heading.
import { toOneLine } from "../../base/text/escape.js";
import type { Item, Notes } from "./item.js";
import { readScope } from "./paths.js";

/**
 * Returns a task's scope. A list that cannot be read whole gives no scope, because a partial one would refuse honest
 * work.
 */
export function readDeclaredFiles(id: string, entries: readonly string[], notes: Notes): string[] | undefined {
  const { files, unclear } = readScope(entries);
  if (unclear === undefined) return files.length > 0 ? files : undefined;
  notes.assume(
    `${id}: "${toOneLine(unclear, 60)}" names no path in the repository, so its scope is its approved proposal`,
  );
  return undefined;
}

/** Flags an item whose author ticked its steps or noted a status, in a format that has no done mark of its own. */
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
/**
 * Matches what may follow a status word: a remark, or when and where. "Complete in May" is an instruction, not a
 * status.
 */
const REMARK = /^(?:\s*$|\s*[^\p{L}\s]|\s(?:successfully|and (?:merged|verified|tested))\b)/u;
const CIRCUMSTANCE = /^(?!complete )\S+ (?:on|in|by|at|via|as of)\b/;
const RESERVATION =
  /\b(?:except|but|apart|partly|partial(?:ly)?|mostly|not|still|pending|remaining|missing|todo|once|when|if|until)\b|\?|(?<!\d)\d\d? ?%/;
const DROPPED =
  /^(?:cancell?ed|skipped|skip(?! ?\p{L})|dropped|deferred|abandoned|obsolete|superseded|tombstone|pinned|won'?t[ _-]?(?:do|fix)|已?取消)/u;
const OPEN =
  /^(?:$|pending|open|to[ _-]?do|new|ready|draft|planned|not[ _-]|in[ _-]?(?:progress|review)|doing|active|review|blocked|failed|running|hooked|waiting|backlog|待|进行)/;

/** Reads an item's state from its status. A sentence that only starts with a word such as "done" gives no state. */
export function readItemState(status: string): "done" | "dropped" | "open" | undefined {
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
export function readStatusField(
  status: string,
  place: Pick<Item, "id" | "file" | "line">,
  notes: Notes,
): Pick<Item, "done" | "dropped"> {
  const state = readItemState(status);
  if (state === undefined)
    notes.warn(
      place,
      `the status "${toOneLine(status, 40)}" of ${place.id} is not known, so it counts as open. Write done, pending or cancelled.`,
    );
  return {
    done: state === "done",
    dropped: state === "dropped" ? `its status is ${toOneLine(status, 80)}` : undefined,
  };
}

/** Whether a title asks a person to check. "Checkpoint: all works" does, but "Checkpoint saving" names a feature. */
export function isCheckpoint(title: string): boolean {
  return /^(?:(?:final|human|manual|user) check ?point\b|check ?point(?:$|\s*[^\p{L}\s-]|\s*-(?!\p{L})| (?:\p{L}\b|review|verif|validat|ensure|confirm|approv|after|before|phase)))/iu.test(
    title,
  );
}
