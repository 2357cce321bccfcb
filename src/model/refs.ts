// The names that a run has in git.
import { computeSha256 } from "../base/hash.js";

export const RUN_ID = /^[a-z0-9][a-z0-9_-]{0,63}$/;

export function nameRunBranch(run: string): string {
  return `countersign/${run}`;
}

/** The prefix of all of a run's refs, except its branch. */
export function nameRunRefs(run: string): string {
  return `refs/countersign/${run}/`;
}

/**
 * Converts a task id, which can be any text, to a name that is valid in a ref. The name never starts with an
 * underscore.
 */
export function toTaskSlug(id: string): string {
  if (/^[a-z0-9][\w-]{0,63}$/i.test(id)) return id;
  const readable = id.replace(/[^a-z0-9]+/gi, "-").replace(/^-|-$/g, "");
  return `${readable.slice(0, 40) || "task"}-${computeSha256(id).slice(0, 8)}`;
}

/** Where a failed attempt's work is kept for people. */
export function nameKeptRef(run: string, task: string, name: string): string {
  return `${nameRunRefs(run)}${toTaskSlug(task)}/${name}`;
}

/** The ref that holds a job's commit. It is written before any event names the commit (I1, I8). */
export function nameJobRef(run: string, job: number): string {
  return `${nameRunRefs(run)}_jobs/${job}`;
}

/**
 * The ref that holds the files that `setup` left for a job, if they differ from its base. They do not count as an
 * agent's work.
 */
export function nameSetupRef(run: string, job: number): string {
  return `${nameRunRefs(run)}_setup/${job}`;
}

/**
 * The ref that holds a commit which a person or a fork supplied. It is written before any event names the commit (I1).
 */
export function nameSuppliedRef(run: string, commit: string): string {
  return `${nameRunRefs(run)}_supplied/${commit}`;
}
