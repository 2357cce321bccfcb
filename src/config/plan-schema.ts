// A native plan, as its author writes it.
import * as z from "zod";
import { LIMITS } from "../base/limits.js";
import { isTooComplex, normaliseInsidePath } from "../base/paths/globs.js";
import * as field from "../documents/fields.js";
import { ISSUE_URL } from "../model/issue.js";

const { word, text, list, flag } = field;

export const pathPattern = word
  .refine((pattern) => normaliseInsidePath(pattern.replace(/^!/, "")) !== undefined, {
    error: ({ input }) => `is "${String(input)}", outside the repository's files. Give a path relative to its root.`,
  })
  .refine((pattern) => !isTooComplex(pattern), {
    error: `is a glob with too many stars and brackets. It may have ${LIMITS.globParts}, and ${LIMITS.globPartsBesideGroups} in a name that has brackets. Write several simpler ones.`,
  });

/** A single string is read as a list of one, so `a.js, b.js` would be a single path. */
const paths = z
  .unknown()
  .refine((value) => typeof value !== "string" || !/,\s/.test(value.replace(/\{.*\}/, "")), {
    error: ({ input }) => `is one text with commas in it. Write a list: [${String(input)}]`,
  })
  .pipe(list(pathPattern));

export const model = z.preprocess(
  (value) => (typeof value === "string" ? { plan: value, exec: value } : value),
  field.mapping({ plan: word, exec: word, read: word }).partial(),
);

const ladderStep = z.preprocess(
  (value) => (typeof value === "string" ? { agent: value } : value),
  field.mapping({ agent: word, model }).partial(),
);

/** The fields that a task, the plan's `defaults` and the config's `defaults` all take. */
const taskFields = {
  title: text,
  objective: text,
  needs: list(word),
  files: paths,
  acceptance: list(text),
  gate: word,
  run: word,
  agent: word,
  model,
  tools: list(word),
  commands: list(word),
  mode: field.choice(["amend", "strict", "direct"]),
  attempts: field.positiveInteger,
  timeout: field.duration,
  commit: word,
  allow_empty: flag,
  provides: list(text),

  hidden_gate: word,
  changes_tests: flag,
  test_first: flag,
  diagnostics: word,

  skills: list(word),
  ladder: list(ladderStep),

  inputs: list(word),
  dropped: z.preprocess((value) => (/^(false|no)$/i.test(String(value)) ? undefined : value), word.optional()),

  artifacts: paths,
  human_gate: flag,
  cost: z.preprocess((value) => (typeof value === "number" ? `${value}` : value), word),
  stop_when: list(word),
};

export const defaultsSchema = field.mapping(taskFields).partial();
export type TaskFields = z.infer<typeof defaultsSchema>;

const taskSchema = field.mapping({ id: word, ...defaultsSchema.shape, done: flag.optional() });
export type WrittenTask = z.infer<typeof taskSchema>;

export const planSchema = field.mapping({
  name: word.optional(),
  issue: text
    .regex(ISSUE_URL, "must be an issue's whole address, as in https://github.com/team/app/issues/41.")
    .optional(),
  decisions: list(text).optional(),
  assumptions: list(text).optional(),
  setup: word.optional(),
  validation: list(word).optional(),
  defaults: defaultsSchema.optional(),
  tasks: list(taskSchema),
  kill_criteria: list(word).optional(),
  known_failures: list(word).optional(),
  $schema: text.optional(),
});
export type WrittenPlan = z.infer<typeof planSchema>;
