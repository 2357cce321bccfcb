import type { z } from "zod";
import { findNearest, suggest } from "../base/text/suggest.js";
import { type Document, type Path, createProblem, isRecord } from "./document.js";
import { listKnownKeys } from "./fields.js";
import { type Problem, refuse } from "./problems.js";

/** Finding the line of a fault takes time, and nobody reads this many. */
const MOST_FAULTS = 1000;

/** Names that other tools use for our fields. */
const SYNONYMS = new Map(
  Object.entries({
    depends_on: "needs",
    dependsOn: "needs",
    dependencies: "needs",
    description: "objective",
    prompt: "objective",
    test: "gate",
    verify: "gate",
    paths: "files",
    retries: "attempts",
  }),
);

/**
 * Checks a document against a schema built from `fields.ts`. `value` is what is left once the faulty fields are taken
 * out, so that later checks can add their problems to the same message; it is undefined when too little is left.
 */
export function checkDocument<T>(
  document: Document,
  schema: z.ZodType<T>,
): { value: T | undefined; problems: Problem[] } {
  let first = parseSafely(document, schema);
  while (!first.success && lowerKeys(document.value, first.error.issues)) first = parseSafely(document, schema);
  if (first.success) return { value: first.data, problems: [] };
  const issues = first.error.issues.slice(0, MOST_FAULTS);
  const faults = issues.flatMap((issue) => listFaults(issue, document.value)).slice(0, MOST_FAULTS);
  const problems = faults.map(({ path, message, field }) => ({ ...createProblem(document, path, message), field }));
  if (faults.length === MOST_FAULTS) return { value: undefined, problems };
  const rest: unknown = JSON.parse(JSON.stringify(document.value ?? null));
  for (const { path } of faults) removeField(rest, path);
  return { value: schema.safeParse(rest).data, problems };
}

/** The library overflows the stack when it collects a few hundred thousand faults. */
function parseSafely<T>({ file, value }: Document, schema: z.ZodType<T>): z.ZodSafeParseResult<T> {
  try {
    return schema.safeParse(value);
  } catch (error) {
    if (error instanceof RangeError)
      refuse(file, "this has too many faults to list. Check the shape of its longest list.");
    throw error;
  }
}

/** Renames the keys that are known but for their letter case. Returns whether there were any. */
function lowerKeys(root: unknown, issues: readonly z.core.$ZodIssue[]): boolean {
  let renamed = false;
  for (const issue of issues) {
    const owner = getValueAt(root, issue.path);
    if (issue.code !== "unrecognized_keys" || !isRecord(owner)) continue;
    for (const key of issue.keys) {
      const lower = key.toLowerCase();
      if (lower in owner || !listKnownKeys(issue).includes(lower)) continue;
      owner[lower] = owner[key];
      renamed = delete owner[key];
    }
  }
  return renamed;
}

function listFaults(issue: z.core.$ZodIssue, root: unknown): { path: Path; message: string; field?: string }[] {
  const location = describePlace(root, issue.path);
  const field = issue.path[0]?.toString();
  if (issue.code !== "unrecognized_keys")
    return [{ path: issue.path, field, message: `${location || "the file"} ${issue.message}` }];
  const known = listKnownKeys(issue);
  return issue.keys.slice(0, MOST_FAULTS).map((key) => {
    const synonym = SYNONYMS.get(key);
    const cure = suggest(synonym && known.includes(synonym) ? synonym : key, known, known.length);
    const message = `unknown field "${key}"${location && ` in ${location}`}. ${cure}`;
    return { path: [...issue.path, key], field: field ?? findNearest(key, known), message };
  });
}

/** Describes a path for a message. For example, the path tasks, 0, files, 2 becomes `task "routes": files[2]`. */
function describePlace(root: unknown, path: Path): string {
  const joinKeys = (keys: Path): string =>
    keys.map((key, index) => (typeof key === "number" ? `[${key}]` : `${index ? "." : ""}${String(key)}`)).join("");
  const [top, index, ...rest] = path;
  if (top !== "tasks" || typeof index !== "number") return joinKeys(path);
  const id = getValueAt(root, [top, index, "id"]);
  const task = typeof id === "string" ? `task "${id}"` : `task number ${index + 1}`;
  return rest.length > 0 ? `${task}: ${joinKeys(rest)}` : task;
}

function getValueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], root);
}

function removeField(root: unknown, path: Path): void {
  const end = path.findLastIndex((key) => typeof key === "string");
  const owner = getValueAt(root, path.slice(0, end));
  // Without the list of tasks, every later check would only add noise.
  if (isRecord(owner) && end >= 0 && path[end] !== "tasks") delete owner[String(path[end])];
}
