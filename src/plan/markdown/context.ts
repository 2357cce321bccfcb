// What a plan says outside its tasks, for their briefs.
import { clip } from "../../base/text/clip.js";
import type { Group, Notes } from "../import/item.js";
import { type Line, type Markdown, sliceSource } from "./lines.js";
import { isRevisionHeading } from "./marks.js";

const CONTEXT_CHARS = 8000;

/** Returns what the plan says outside its tasks, for every brief. Its instructions to other tools are left out. */
export function readPlanContext(markdown: Markdown, outside: readonly Line[]): string[] {
  let [quoted, revisions] = [false, false];
  const kept = outside.filter((line, at) => {
    quoted = line.text.startsWith(">") && (quoted || /^>\s*\**For (?:Claude|agent|Codex)|SUB-SKILL/i.test(line.text));
    if (line.kind === "heading") revisions = isRevisionHeading(line);
    const next = outside[at + 1];
    const empty = line.kind === "heading" && (!next || (next.level ?? 7) <= (line.level ?? 0));
    return !quoted && !revisions && !empty && line.level !== 1;
  });
  const text = kept.some(({ kind }) => kind === "text") ? sliceSource(markdown, kept) : "";
  return text === "" ? [] : [`What the plan says around its tasks:\n${clip(text, CONTEXT_CHARS)}`];
}

/** A brief gets this much of the plan, and less if all the briefs together would be larger than `ALL_BRIEFS_CHARS`. */
const WHOLE_PLAN_CHARS = 60_000;
const ALL_BRIEFS_CHARS = 20_000_000;

/** Puts these lines into the brief of each of a plan's tasks, for the formats whose tasks have no fields. */
export function shareWholePlan(markdown: Markdown, lines: readonly Line[], tasks: number, notes: Notes): Group {
  const text = sliceSource(markdown, lines);
  const room = Math.min(WHOLE_PLAN_CHARS, Math.floor(ALL_BRIEFS_CHARS / tasks));
  if (text.length > room) notes.assume(`The text around the tasks is long, so a brief gets ${room} characters of it`);
  notes.assume("The commands and files that the plan mentions are text for the agents, and set no gate and no scope");
  return { title: "The plan, as context. Do only your task, which follows it.", text, room };
}
