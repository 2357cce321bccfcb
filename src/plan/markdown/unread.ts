// Reports whatever looks like a task but was not read as one, so that no task is lost silently.
import { toOneLine } from "../../base/text/escape.js";
import type { Notes } from "../import/item.js";
import type { Line, Markdown } from "./lines.js";

const MOST_REPORTED = 20;

/** `suspects` look like tasks but are not. `form` says how a task is written in this format. */
export function reportUnread(markdown: Markdown, suspects: readonly Line[], form: string, notes: Notes): void {
  const { file, unclosed } = markdown;
  const swallowed = unclosed && suspects.find(({ number }) => number > unclosed.number);
  if (swallowed) {
    const what = unclosed.kind === "comment" ? "comment" : "code block";
    const message = `this ${what} is never closed, so it hides the task on line ${swallowed.number}. Close it.`;
    return notes.refuse({ file, line: unclosed.number }, message);
  }
  for (const [index, { kind, number, text }] of suspects.slice(0, MOST_REPORTED).entries()) {
    const more = index === MOST_REPORTED - 1 && suspects.length > MOST_REPORTED;
    const cause = { code: "It is inside a code block.", comment: "It is inside a comment." }[kind as string];
    notes.warn(
      { file, line: number },
      `"${toOneLine(text, 70)}" looks like a task and was not read as one` +
        `${more ? `, like ${suspects.length - MOST_REPORTED} later lines` : ""}. ${cause ?? `A task is written ${form}.`}`,
    );
  }
}

/**
 * Warns of colour codes. They are invisible in a terminal, but keep labels and checkboxes from starting their lines.
 */
export function reportColours(file: string, prose: readonly Line[], notes: Notes): void {
  const coloured = prose.find(({ text }) => text.includes("\u001b["));
  if (!coloured) return;
  const message = "this has a terminal's colour codes, which can hide a task or a field. Save the plan without them.";
  notes.warn({ file, line: coloured.number }, message);
}
