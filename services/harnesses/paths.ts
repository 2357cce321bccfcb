// Puts the paths that agents name into the one form that policies judge.
import fs from "node:fs";
import path from "node:path";
import type { Action } from "../../src/model/agent-output.js";
import type { Outcome } from "../../src/protocol/messages.js";
import { type Place, toMachinePath } from "../sandbox/layout.js";

const MOST_LINKS = 40;

/** Where a write to `file` would really go, as the agent sees it, though it and its folders may not exist yet. */
export function resolveDestination(place: Place, file: string, links = 0): string {
  if (path.dirname(file) === file) return file;
  const real = path.join(resolveDestination(place, path.dirname(file), links), path.basename(file));
  const onMachine = toMachinePath(place, real);
  try {
    if (links >= MOST_LINKS || !fs.lstatSync(onMachine, { throwIfNoEntry: false })?.isSymbolicLink()) return real;
    return resolveDestination(place, path.resolve(path.dirname(real), fs.readlinkSync(onMachine)), links + 1);
  } catch {
    return real;
  }
}

/** Returns a path relative to the checkout's root, with links followed. A path outside the checkout is absolute. */
function toCheckoutPath(place: Place, file: string, followLast = true): string {
  if (/^~(\/|$)/.test(file)) return file;
  const absolute = path.resolve(place.cwd, file);
  const real = followLast
    ? resolveDestination(place, absolute)
    : path.join(resolveDestination(place, path.dirname(absolute)), path.basename(absolute));
  const relative = path.relative(place.cwd, real);
  if (!/^\.\.(\/|$)/.test(relative)) return relative || ".";
  return real === absolute ? file : real;
}

export function locateAction(place: Place, action: Action): Action {
  const { file_path, ...rest } = action;
  return file_path ? { ...rest, file_path: toCheckoutPath(place, file_path, action.tool !== "Delete") } : rest;
}

export function locateOutcome(place: Place, outcome: Outcome): Outcome {
  const root = place.cwd;
  if (outcome.kind === "proposal") {
    const proposed_actions = outcome.proposal.proposed_actions.map((action) => locateAction(place, action));
    const namesRoot = proposed_actions.some(({ tool, parameters }) => tool === "Bash" && parameters.includes(root));
    return { ...outcome, proposal: { ...outcome.proposal, proposed_actions, checkout: namesRoot ? root : undefined } };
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
