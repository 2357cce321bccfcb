// The text that an agent gets for one task.
import path from "node:path";
import { clip } from "../../base/text/clip.js";
import type { Item, PlanLocation } from "./item.js";
import { findMentionedPaths } from "./paths.js";

/** Text that many tasks share is cut to this length, or the size of a long plan would grow quadratically. */
const SHARED_CHARS = 3000;

export function isOpen({ done, dropped }: Item): boolean {
  return !done && dropped === undefined;
}

/** `pointer` tells where the plan and its neighbours are. */
export function buildObjective(items: readonly Item[], pointer: string, scoped: boolean): string {
  const open = items.some(isOpen) ? items.filter(isOpen) : items;
  const told = new Set();
  const parts = open.flatMap(({ context = [], text }) => {
    const fresh = context.filter((group) => !told.has(group) && told.add(group));
    const headed = fresh.map(({ title, text: shared = "", room = SHARED_CHARS }) =>
      `## ${clip(title, 300)}\n\n${clip(shared, room)}`.trim(),
    );
    return [...headed, text];
  });
  const listed = (lead: string, entries: readonly string[]): string =>
    entries.length > 0 ? `${lead}\n${entries.map((entry) => `- ${entry}`).join("\n")}` : "";
  const rest = items.some(isOpen) ? items.filter((item) => !isOpen(item)) : [];
  const names = (some: readonly Item[]): string[] => some.map(({ id, title }) => `${id} ${title}`);
  const hints = scoped ? [] : findMentionedPaths(open.map(({ text }) => text).join("\n"));
  return [
    ...parts,
    listed("Already done; do not do these again:", names(rest.filter(({ done }) => done))),
    listed("Skipped; leave these undone:", names(rest.filter(({ done }) => !done))),
    listed("Paths that the text mentions, as hints and not as a limit:", hints),
    pointer,
  ]
    .filter(Boolean)
    .join("\n\n");
}

const NEIGHBOURS =
  /^(?:(?:spec|plan|design|requirements|research|data-model|quickstart|proposal|bugfix|prd)\.md|(?:[\d.]+-)?(?:context|research|ui-spec)\.md|prd\.txt|progress\.txt|contracts\/|specs\/)$/i;

/** Tells an agent where the plan is, and the spec and design files beside it. */
export function describePlanLocation({ path: plan, folder, siblings }: PlanLocation): string {
  const beside = siblings
    .filter((name) => NEIGHBOURS.test(name))
    .map((name) => path.join(folder, name))
    .filter((file) => file !== plan);
  const reading =
    beside.length > 0 ? ` Read these first, if your checkout has them: ${beside.slice(0, 12).join(", ")}.` : "";
  return `This task comes from ${plan || "."}.${reading} Leave the plan as it is, and skip any step that commits or ticks a box: both are done for you.`;
}
