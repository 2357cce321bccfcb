// The kinds of value in a plan or a config. Each error message completes the sentence "FIELD …".
import * as z from "zod";
import { parseDuration, parseDurationOrZero } from "../base/text/duration.js";
import { suggest } from "../base/text/suggest.js";

const must = (what: string) => ({
  error: ({ input }: { input?: unknown }): string =>
    input === undefined ? `is missing. Add it: ${what}.` : `must be ${what}, not ${describe(input)}.`,
});

function describe(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (typeof value !== "object" || value === null) return JSON.stringify(value)?.slice(0, 60) ?? typeof value;
  return "a mapping (in YAML, text that holds `: ` needs quotes)";
}

export const text = z
  .string(must("text"))
  .refine((value) => !value.includes("\0"), "holds a NUL character. Remove it.");

export const word = text.refine((value) => value.trim() !== "", "is empty. Fill it in or remove it.");

const toNumber = (value: unknown): unknown =>
  typeof value === "string" && value.trim() !== "" && Number.isFinite(Number(value)) ? Number(value) : value;

export const amount = z.preprocess(toNumber, z.number(must("a number")).nonnegative(must("zero or more")));

export const positiveInteger = z.preprocess(
  toNumber,
  z.int(must("a whole number from 1")).min(1, must("a whole number from 1")),
);

const TRUTH = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

export const flag = z.preprocess(
  (value) => (typeof value === "string" ? (TRUTH.get(value.toLowerCase()) ?? value) : value),
  z.boolean(must("true or false")),
);

export const duration = text.refine(
  (value) => parseDuration(value) !== undefined,
  must("a time with its unit, such as 500ms, 90s, 30m or 2h (24d at most)"),
);

export const durationOrZero = text.refine(
  (value) => parseDurationOrZero(value) !== undefined,
  must("a time with its unit, such as 90s or 5m, or 0s for none"),
);

export function choice<const T extends readonly [string, ...string[]]>(values: T): z.ZodType<T[number]> {
  return z.preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(values, { error: ({ input }) => `cannot be ${describe(input)}. ${suggest(String(input), values)}` }),
  );
}

/** A list. A single string is read as a list of one. */
export function list<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(item, must("a list")));
}

export function dictionary<T>(item: z.ZodType<T>): z.ZodType<Record<string, T>> {
  return z.record(z.string(), item, must("a mapping of names to values"));
}

/** zod's issue about unknown keys does not say which are known, so `mapping` adds them. */
interface WithKnownKeys {
  known?: string[];
}

export function listKnownKeys(issue: z.core.$ZodIssueUnrecognizedKeys): string[] {
  return (issue as WithKnownKeys).known ?? [];
}

/** A mapping of optional or required fields. An unknown one is an error. */
export function mapping<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  const { error } = must(`a mapping with fields such as ${known.slice(0, 3).join(", ")}`);
  return z.strictObject(shape, { error: (issue) => error(Object.assign(issue, { known } satisfies WithKnownKeys)) });
}
