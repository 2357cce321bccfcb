// Warns of a no-break space that a command's author most likely took for an ordinary one.
import { type Document, type Path, createProblem, isRecord } from "../documents/document.js";
import type { Problem } from "../documents/problems.js";
import { hasNoBreakSpace } from "../documents/spaces.js";

const COMMAND_FIELDS = new Set([
  ...["gate", "hidden_gate", "run", "diagnostics", "commands"],
  ...["setup", "validation", "kill_criteria", "notify"],
]);
const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"/g;

function* findSuspectFields(value: unknown, path: Path): Generator<Path> {
  const entries = Array.isArray(value) ? value.entries() : isRecord(value) ? Object.entries(value) : [];
  for (const [key, held] of entries as Iterable<[string | number, unknown]>) {
    if (key === "tasks" || key === "defaults" || typeof key === "number")
      yield* findSuspectFields(held, [...path, key]);
    else if (COMMAND_FIELDS.has(key) && hasNoBreakSpace(String(held).replace(QUOTED, ""))) yield [...path, key];
  }
}

/** Takes a plan or a config. A no-break space inside quotes is taken to be meant. */
export function warnOfNoBreakSpaces(document: Document): Problem[] {
  return Array.from(findSuspectFields(document.value, []), (path) => {
    const message = `${String(path.at(-1))} holds a no-break space, which the shell does not read as a space. Type the space again, or put quotes around it if it is meant.`;
    return { ...createProblem(document, path, message), severity: "warning" };
  });
}
