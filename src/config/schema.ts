// The config, as its author writes it.
import type { z } from "zod";
import { HARNESSES } from "../agents/index.js";
import * as field from "../documents/fields.js";
import { INVOLVEMENTS } from "../model/settings.js";
import { defaultsSchema, model, pathPattern } from "./plan-schema.js";

const { word, text, list, mapping, dictionary } = field;

export const CONFIG_NAMES = ["yaml", "yml", "json", "ts", "js", "mjs"].map(
  (extension) => `countersign.config.${extension}`,
);

const variableName = text.refine(
  (value) => /^[A-Za-z_]\w*$/.test(value),
  "must be the name of an environment variable, such as DEPLOY_TOKEN, and never its value.",
);

const agent = mapping({
  harness: field.choice(HARNESSES),
  command: list(text),
  model,
  env: dictionary(text),
  accounts: list(mapping({ name: word, env: dictionary(text).optional() })),
}).partial();

export const configSchema = mapping({
  agent: word,
  agents: dictionary(agent),
  setup: word,
  validation: list(word),
  known_failures: list(word),
  defaults: defaultsSchema,
  concurrency: field.positiveInteger,
  gate_concurrency: field.positiveInteger,

  policies: list(word),
  rules: dictionary(field.choice(["deny", "escalate", "warn", "off"])),
  always_allow: list(pathPattern),
  mutation_budget: field.durationOrZero,

  sandbox: field.choice(["auto", "required", "off"]),
  gate_network: field.choice(["host", "private"]),
  writable: list(word),
  copy: list(word),
  link: list(word),
  secrets: list(variableName),

  reviewer: word,
  challenger: word,
  budget: mapping({ usd: field.amount, tokens: field.amount }).partial(),
  language: word,
  aliases: dictionary(word),

  involve: field.choice(INVOLVEMENTS),
  notify: word,

  $schema: text,
}).partial();
export type Config = z.infer<typeof configSchema>;
