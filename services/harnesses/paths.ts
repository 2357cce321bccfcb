// Puts the paths that agents name into the one form that policies judge.
import fs from "node:fs";
import path from "node:path";
import type { Action } from "../../src/model/agent-output.js";
import type { Outcome } from "../../src/protocol/messages.js";

const MOST_LINKS = 40;

/** Where a write to `file` would really go, though it and its folders may not exist yet. */
function resolveDestination(file: string, links = 0): string {
  if (path.dirname(file) === file) return file;
  const real = path.join(resolveDestination(path.dirname(file), links), path.basename(file));
  try {
    if (links >= MOST_LINKS || !fs.lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink()) return real;
    return resolveDestination(path.resolve(path.dirname(real), fs.readlinkSync(real)), links + 1);
  } catch {
    return real;
  }
}

/** Returns a path relative to the checkout's root, with links followed. A path outside the checkout is absolute. */
function toCheckoutPath(root: string, file: string, followLast = true): string {
  if (/^~(\/|$)/.test(file)) return file;
  const absolute = path.resolve(root, file);
  const real = followLast
    ? resolveDestination(absolute)
    : path.join(resolveDestination(path.dirname(absolute)), path.basename(absolute));
  const relative = path.relative(root, real);
  if (!/^\.\.(\/|$)/.test(relative)) return relative || ".";
  return real === absolute ? file : real;
}

export function locateAction(root: string, action: Action): Action {
  const { file_path, ...rest } = action;
  return file_path ? { ...rest, file_path: toCheckoutPath(root, file_path, action.tool !== "Delete") } : rest;
}

export function locateOutcome(root: string, outcome: Outcome): Outcome {
  if (outcome.kind === "proposal") {
    const proposed_actions = outcome.proposal.proposed_actions.map((action) => locateAction(root, action));
    return { ...outcome, proposal: { ...outcome.proposal, proposed_actions } };
  }
  if (outcome.kind !== "report") return outcome;
  const located = (files: string[]): string[] =>
    files.map((file) => (file.startsWith(`${root}/`) ? file.slice(root.length + 1) : file));
  const { report } = outcome;
  return {
    ...outcome,
    report: { ...report, files_modified: located(report.files_modified), files_created: located(report.files_created) },
  };
}
