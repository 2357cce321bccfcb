import { stringify } from "yaml";
import { oneLine } from "../text/escape.js";
import type { Resolved } from "./resolve.js";

const OMITTED_WHEN_EMPTY = ["needs", "acceptance", "decisions", "assumptions"];
const SHARABLE = ["agent", "mode", "attempts", "timeout"] as const;

function filled(fields: object): object {
  const isEmpty = ([key, value]: [string, unknown]): boolean =>
    value === "" || (Array.isArray(value) && value.length === 0 && OMITTED_WHEN_EMPTY.includes(key));
  return Object.fromEntries(Object.entries(fields).filter((entry) => !isEmpty(entry)));
}

/** A plan as native YAML that reads back to the same tasks. What was assumed stands above it, as comments. */
export function nativeYaml({ plan, sharedGate }: Resolved): string {
  const { name, decisions, assumptions, assumed, setup, validation, kill_criteria, tasks } = plan;
  const [first] = tasks;
  const shared = SHARABLE.filter((field) => tasks.every((task) => task[field] === first?.[field]));
  const defaults = { ...Object.fromEntries(shared.map((field) => [field, first?.[field]])), gate: sharedGate };
  const written = tasks.map(({ id, title, omitted, ...task }) => {
    const own = Object.entries(task).filter(
      ([field, value]) => field !== "items" && value !== defaults[field as "gate"],
    );
    return filled({ id, title, done: omitted === "done" || undefined, ...Object.fromEntries(own) });
  });
  const comments = assumed.map((text) => `# Assumed: ${oneLine(text)}\n`).join("");
  const fields = filled({ name, decisions, assumptions, setup, validation, kill_criteria, defaults, tasks: written });
  return comments + stringify(fields, { lineWidth: 0, aliasDuplicateObjects: false });
}
