// Reads the `Status:` of a task in plain Markdown, and sets it for `sync` without losing any of the author's text.
import { type TextEdit, insertAt } from "../../documents/edits.js";
import { readItemState } from "../import/files-and-status.js";
import { type Labelled, listFieldValues } from "./fields.js";
import { readCheckbox } from "./inline.js";
import { BULLET, type Line, type Markdown } from "./lines.js";
import { insertBelow, tick } from "./marks.js";

type Fields = ReadonlyMap<string, Labelled>;

/** Matches the whole name of an open state, with the symbol before it. */
const OPEN_STATE =
  /^([*_`]*)(?:[^\p{L}\p{N}*_`[(]*(?:pending|open|to[ _-]?do|new|ready|draft|planned|not[ _-](?:yet )?(?:started|done)|in[ _-]?(?:progress|review)|doing|active|review|blocked|failed|running|waiting|backlog|待\p{L}{1,2}|进行中)(?!\s*\p{L})|[^\p{L}\p{N}]+$)/iu;

export function findStatus(fields: Fields): string {
  return listFieldValues(fields.get("status"))[0]?.replace(/[`*]/g, "").trim() ?? "";
}

/** Puts "done" in the place of an open state, and keeps the remark after it. */
function replaceStatus({ text }: Markdown, field: Labelled): TextEdit | undefined {
  const [value] = listFieldValues(field);
  const { label } = field;
  if (value === undefined) return /[:：]\**$/.test(label.text) ? insertAt(label.end, " done") : undefined;
  const [state, stress = ""] = OPEN_STATE.exec(value) ?? [];
  if (state === undefined || readItemState(`done${value.slice(state.length)}`) !== "done") return undefined;
  const start = text.indexOf(state, field.start);
  return start < 0 ? undefined : { start: start + stress.length, end: start + state.length, text: "done" };
}

/** Adds a status line above the first field, in the same style. Of several statuses, the first counts. */
function addStatus({ text }: Markdown, anchor: Line, fields: Fields): TextEdit[] {
  const [first] = fields.values();
  const model = first?.label;
  if (model?.kind !== "text" || model.text.startsWith("|") || text[model.start - 1] !== "\n")
    return insertBelow(anchor, ["Status: done"]);
  const lead = text.slice(model.start, model.end).replace(/\S.*/, "") + (BULLET.exec(model.text)?.[0] ?? "");
  return [insertAt(model.start, `${lead}${model.text.includes("**") ? "**Status:**" : "Status:"} done\n`)];
}

/** `anchor` is the line below which a new one may go. */
export function markDone(markdown: Markdown, heading: Line, anchor: Line, fields: Fields): TextEdit[] {
  const status = fields.get("status");
  const edit = status && replaceStatus(markdown, status);
  if (edit) return [...tick(markdown, heading), edit];
  return readCheckbox(heading) ? tick(markdown, heading) : addStatus(markdown, anchor, fields);
}
