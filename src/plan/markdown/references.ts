// The tasks that a line such as "Blocked by: Task 1, T3-T5" names.
import { isNothing, removeStyles } from "./inline.js";
import type { PlanPhase } from "./phases.js";
import type { Headed } from "./task-headings.js";

const LONGEST_RANGE = 1000;

function expandRange(text: string): string[] | undefined {
  const [, stem = "", from = "", to] = /^(\D{0,8})(\d+) ?(?:[-–]|to|through) ?\1?(\d+)$/.exec(text) ?? [];
  const length = Number(to) - Number(from) + 1;
  if (!(length > 1 && length <= LONGEST_RANGE)) return undefined;
  return Array.from({ length }, (_, at) => stem + String(Number(from) + at).padStart(from.length, "0"));
}

/**
 * Returns a function from one entry to ids. A name that fits no task is kept, so that it is later reported as unknown.
 */
export function createReferenceResolver(
  tasks: readonly Headed[],
  phases: readonly PlanPhase[],
): (entry: string) => string[] {
  const titles = tasks.flatMap(({ id, title }) =>
    [title, `${id}: ${title}`].map((name) => [name.toLowerCase(), id] as const),
  );
  const names = new Map([...titles, ...tasks.map(({ id }) => [id.toLowerCase(), id] as const)]);
  const members = new Map(
    phases.flatMap(({ names: own, ids }) => own.map((name) => [name.toLowerCase(), ids] as const)),
  );
  const find = (name: string): string | undefined => {
    const lower = name.toLowerCase();
    const bare = lower.replace(/^(?:tasks?|step|t(?=\d)) ?#?|^#/, "");
    return names.get(lower) ?? names.get(bare) ?? names.get(`t${bare}`);
  };
  const idsIn = (part: string): string[] => {
    const whole = find(part) ?? find(part.split(/:|\s[-–—]\s/)[0] ?? "");
    if (whole !== undefined) return [whole];
    const words = part.split(" ");
    return (expandRange(part) ?? (words.every(find) ? words : [part])).map((name) => find(name) ?? name);
  };
  const named = (name: string): string[] | undefined => {
    const id = find(name);
    return id === undefined ? members.get(name.toLowerCase()) : [id];
  };
  const listed = (text: string): string[] =>
    text
      .replace(/\s\([^()]*\)/g, "")
      .split(/[,;，、&+]|\sand\s/)
      .flatMap((part) => (isNothing(part) ? [] : (named(part.trim()) ?? idsIn(part.trim()))));
  return (entry) => {
    const text = removeStyles(entry).replace(/\]\([^()\s]*\)|[`[\]]|\.$/g, "");
    return named(text) ?? text.split(/;(?![^()]*\))/).flatMap((part) => named(part.trim()) ?? listed(part));
  };
}
