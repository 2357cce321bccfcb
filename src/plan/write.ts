import { stringify } from "yaml";
import { toOneLine } from "../base/text/escape.js";
import type { Resolved } from "./resolve.js";

const OMITTED_WHEN_EMPTY = ["needs", "acceptance", "decisions", "assumptions"];
const SHARABLE = ["agent", "mode", "attempts", "timeout"] as const;

function dropEmptyFields(fields: object): object {
  const isEmpty = ([key, value]: [string, unknown]): boolean =>
    value === "" || (Array.isArray(value) && value.length === 0 && OMITTED_WHEN_EMPTY.includes(key));
  return Object.fromEntries(Object.entries(fields).filter((entry) => !isEmpty(entry)));
}

/** A plan in the native shape, which reads back to the same tasks. */
function toNativeFields({ plan, sharedGate }: Resolved): object {
  const { name, issue, decisions, assumptions, setup, validation, kill_criteria, known_failures, tasks } = plan;
  const [first] = tasks;
  const shared = SHARABLE.filter((field) => tasks.every((task) => task[field] === first?.[field]));
  const defaults = { ...Object.fromEntries(shared.map((field) => [field, first?.[field]])), gate: sharedGate };
  const written = tasks.map(({ id, title, omitted, ...task }) => {
    const own = Object.entries(task).filter(
      ([field, value]) => field !== "items" && value !== defaults[field as "gate"],
    );
    return dropEmptyFields({ id, title, done: omitted === "done" || undefined, ...Object.fromEntries(own) });
  });
  const checks = { setup, validation, kill_criteria, known_failures };
  return dropEmptyFields({ name, issue, decisions, assumptions, ...checks, defaults, tasks: written });
}

/** Writes the plan as YAML, with the assumptions as comments above it. */
export function formatNativeYaml(resolved: Resolved): string {
  const comments = resolved.plan.assumed.map((text) => `# Assumed: ${toOneLine(text)}\n`).join("");
  return comments + stringify(toNativeFields(resolved), { lineWidth: 0, aliasDuplicateObjects: false });
}

export function formatNativeJson(resolved: Resolved): string {
  return `${JSON.stringify(toNativeFields(resolved), undefined, 2)}\n`;
}
