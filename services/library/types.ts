// What the library's functions take. Each field that is not described here is the flag of the same name.
import type { TaskFields, WrittenPlan, WrittenTask } from "../../src/config/plan-schema.js";
import type { Event } from "../../src/events/schema.js";
import type { ReplayStep } from "../../src/projections/changes.js";
import type { RunView } from "../../src/projections/status.js";
import type { AuditRequest } from "../operations/audit/request.js";

export interface CallArguments {
  /** The folder to work in, by default the current one. Relative paths in the other fields start there. */
  cwd?: string;
  /** Aborting it stops the work, as Ctrl-C stops the command. */
  signal?: AbortSignal;
  /** Receives each warning and each note that the command would print on standard error. */
  onNotice?: (line: string) => unknown;
}

/** What a function rejects with, where its command would exit 2 for bad input, or 4 because it cannot go on. */
export interface CallError extends Error {
  exitCode: 2 | 4;
}

export interface AuditArguments extends CallArguments, AuditRequest {}

type DeepReadonly<T> = { readonly [K in keyof T]: DeepReadonly<T[K]> };
type Model = string | TaskFields["model"];
/** A plan may give a model or a step of a ladder as one word, and a cost as a number. */
type WithShortForms<T> = Omit<T, "model" | "ladder" | "cost"> & {
  model?: Model;
  ladder?: (string | { agent?: string; model?: Model })[];
  cost?: string | number;
};

/** A plan with the fields of a plan file. */
export type PlanObject = DeepReadonly<
  Omit<WrittenPlan, "defaults" | "tasks"> & {
    defaults?: WithShortForms<TaskFields>;
    tasks: WithShortForms<WrittenTask>[];
  }
>;

export interface RunArguments extends CallArguments {
  /** The path of a plan in any format, or the plan itself. */
  plan: string | PlanObject;
  id?: string;
  agent?: string;
  gate?: string;
  setup?: string;
  concurrency?: number;
  only?: readonly string[];
  allowTbd?: boolean;
  base?: string;
  config?: string;
  ledger?: string;
  maxWait?: string;
  approve?: readonly string[];
  allowRed?: boolean;
  cluster?: boolean;
  new?: boolean;
  /** Receives each event that the log gains, once and in order. If it returns a promise, the next call waits for that. */
  onEvent?: (event: Event) => unknown;
}

export interface ReplayArguments extends CallArguments {
  run?: string;
  /** An export or a log file, which needs no repository. */
  log?: string;
  until?: number;
}

export interface ReplayedState extends RunView {
  /** With `step`, each event and what it changed. */
  steps?: ReplayStep[];
}
