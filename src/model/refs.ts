// The names that a run has in git.
import { sha256 } from "../base/hash.js";

export const RUN_ID = /^[a-z0-9][a-z0-9_-]{0,63}$/;

export function runBranch(run: string): string {
  return `countersign/${run}`;
}

/** The prefix of all of a run's refs, except its branch. */
export function runRefs(run: string): string {
  return `refs/countersign/${run}/`;
}

/**
 * Converts a task id, which can be any text, to a name that is valid in a ref. The name never starts with an
 * underscore.
 */
export function taskSlug(id: string): string {
  if (/^[a-z0-9][\w-]{0,63}$/i.test(id)) return id;
  const readable = id.replace(/[^a-z0-9]+/gi, "-").replace(/^-|-$/g, "");
  return `${readable.slice(0, 40) || "task"}-${sha256(id).slice(0, 8)}`;
}

/** Where a failed attempt's work is kept for people. */
export function keptRef(run: string, task: string, name: string): string {
  return `${runRefs(run)}${taskSlug(task)}/${name}`;
}

/** The ref that holds a job's commit. It is written before any event names the commit (I1, I8). */
export function jobRef(run: string, job: number): string {
  return `${runRefs(run)}_jobs/${job}`;
}

/**
 * The ref that holds the files that `setup` left for a job, if they differ from its base. They do not count as an
 * agent's work.
 */
export function setupRef(run: string, job: number): string {
  return `${runRefs(run)}_setup/${job}`;
}

/**
 * The ref that holds a commit which a person or a fork supplied. It is written before any event names the commit (I1).
 */
export function suppliedRef(run: string, commit: string): string {
  return `${runRefs(run)}_supplied/${commit}`;
}
