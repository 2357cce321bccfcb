// Defines the config as a run stores it, with absolute paths and every default applied. Logs hold this shape, so fields
// may only be added.
import * as z from "zod";
import { BUILT_IN_AGENTS, HARNESSES } from "../agents/index.js";
import { modelsSchema } from "./task.js";

export const INVOLVEMENTS = ["low", "medium", "high"] as const;

const environment = z.record(z.string(), z.string());

const agentSchema = z.object({
  harness: z.enum(HARNESSES),
  command: z.array(z.string()),
  model: modelsSchema.optional(),
  env: environment,
  accounts: z.array(z.object({ name: z.string(), env: environment })),
});
export type Agent = z.infer<typeof agentSchema>;

/** The settings that decide verdicts. */
export const rulebookSchema = z.object({
  /** `blob` holds the policy with its imports, as one module. Without it, the policy is read from `file`. */
  policies: z.array(z.object({ name: z.string(), file: z.string(), blob: z.string().optional() })),
  rules: z.record(z.string(), z.enum(["deny", "escalate", "warn", "off"])),
  always_allow: z.array(z.string()),
  /** The plan, the config and the policies, relative to the repository's root. */
  guarded: z.array(z.string()),
});
export type Rulebook = z.infer<typeof rulebookSchema>;

/** The settings that a run reads again each time it resumes. */
export const limitsSchema = z.object({
  budget: z.object({ usd: z.number(), tokens: z.number() }).partial().optional(),
  max_wait: z.string().optional(),
});

export const settingsSchema = z.object({
  /** The config file, if there is one. */
  file: z.string().optional(),
  agents: z.record(z.string(), agentSchema),
  concurrency: z.number(),
  gate_concurrency: z.number().optional(),
  rulebook: rulebookSchema,
  /** As the config gives it. Its default depends on whether the auditor's machine has a sandbox. */
  mutation_budget: z.string().optional(),
  reviewer: z.string().optional(),
  challenger: z.string().optional(),
  language: z.string().optional(),
  ...limitsSchema.shape,

  involve: z.enum(INVOLVEMENTS).optional(),
  notify: z.string().optional(),

  sandbox: z.enum(["auto", "required", "off"]),
  gate_network: z.enum(["host", "private"]).optional(),
  writable: z.array(z.string()),
  /** The plan and the config, which nothing in a sandbox may read. */
  hidden: z.array(z.string()).optional(),
  /** Why `auto` gave no sandbox on the machine where the run started. */
  unsandboxed: z.string().optional(),
  /** Relative to the repository's root. */
  copy: z.array(z.string()).optional(),
  link: z.array(z.string()).optional(),
  /** The tasks' `inputs` that lie in the repository, which a sandbox shows even if git does not have them. */
  inputs: z.array(z.string()).optional(),
  /** The secrets' names. Their values, and the keys in an agent's `env`, are never stored. */
  secrets: z.array(z.string()).optional(),
});
export type Settings = z.infer<typeof settingsSchema>;

export function findAgent(settings: Settings, name: string): Agent | undefined {
  if (Object.hasOwn(settings.agents, name)) return settings.agents[name];
  const harness = BUILT_IN_AGENTS.find((builtIn) => builtIn === name);
  return harness && { harness, command: [harness], env: {}, accounts: [] };
}

/** Whether a private key or a provider's token keeps a change from landing, and so must not be stored either. */
export function deniesKeys({ rules }: Pick<Rulebook, "rules">): boolean {
  return (rules.secrets ?? "deny") === "deny";
}
