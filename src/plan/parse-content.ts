// Parses a plan's text as far as that can be done before its format is known.
import path from "node:path";
import { LIMITS } from "../base/limits.js";
import { formatCount } from "../base/text/clip.js";
import { isJsonLines, parseJsonLines } from "../documents/json-lines.js";
import { blankFence, parseData } from "../documents/parse.js";
import { refuse } from "../documents/problems.js";
import { replaceNoBreakSpaces } from "../documents/spaces.js";
import { parseBundle } from "./bundle.js";
import { countTasks } from "./count-tasks.js";
import type { PlanContent } from "./formats/reader.js";
import type { Notes } from "./import/item.js";
import { listProse } from "./markdown/features.js";
import { scanMarkdown } from "./markdown/lines.js";
import { reportColours } from "./markdown/unread.js";

/** `saved` is the text of a file, or the bundle of a folder. */
export function parseContent(file: string, saved: string, notes: Notes): PlanContent {
  const text = blankFence(saved);
  const bundle = parseBundle(text);
  if (bundle) return { folder: { ...bundle, path: bundle.named === undefined ? file : path.dirname(file) } };
  if (isJsonLines(file, text)) return { document: parseJsonLines(file, text) };
  if (isYamlOrJson(file, text)) {
    requireWithinLimit(file, countTasks(replaceNoBreakSpaces(text)));
    return { document: parseData(file, text) };
  }
  const markdown = scanMarkdown(file, text);
  reportColours(file, listProse(markdown), notes);
  return { markdown };
}

export function requireWithinLimit(file: string, tasks: number): void {
  if (tasks <= LIMITS.planTasks) return;
  refuse(
    file,
    `${formatCount(tasks, "task")} is past the limit of ${formatCount(LIMITS.planTasks, "task")}. Split the plan.`,
  );
}

function isYamlOrJson(file: string, text: string): boolean {
  if (/\.(?:ya?ml|jsonc?)$/i.test(file) || /^\s*(?:\{\s*["}/]|\[\s*\{|\/[/*])/.test(text)) return true;
  const listsTasks = /^["']?(?:tasks|steps|user_?stories)["']?:/im.test(text);
  return listsTasks && !/\.(?:md|markdown|mdx)$/i.test(file) && !/^(?:#{2,} |<task)/m.test(text);
}
