// Puts the paths that agents name into the one form that policies judge.
import fs from "node:fs";
import path from "node:path";
import type { Action } from "../../src/model/agent-output.js";
import type { Outcome } from "../../src/protocol/messages.js";
import { type Mount, type Place, type Sandbox, planMounts, toMachinePath } from "../sandbox/layout.js";
import { isWithin } from "../system/paths.js";

const MOST_LINKS = 40;

/** The files as an agent sees them. */
export interface View extends Place {
  sandbox?: Sandbox;
}

const mountsOf = new WeakMap<Sandbox, Mount[]>();

/** Converts a path that an agent sees, in its checkout or in a sandbox's own /tmp, to the path of the same file here. */
export function locateOnMachine(view: View, file: string): string {
  const { sandbox } = view;
  if (!sandbox || isWithin(view.cwd, file) || !isWithin("/tmp", file)) return toMachinePath(view, file);
  const mounts = mountsOf.get(sandbox) ?? planMounts(sandbox, []);
  mountsOf.set(sandbox, mounts);
  const isPrivate = mounts.findLast(({ at }) => isWithin(at, file))?.from === sandbox.temporary;
  return isPrivate ? path.join(sandbox.temporary, file.slice("/tmp".length)) : file;
}

/** Where a write to `file` would really go, as the agent sees it, though it and its folders may not exist yet. */
export function resolveDestination(place: View, file: string, links = 0): string {
  if (path.dirname(file) === file) return file;
  const real = path.join(resolveDestination(place, path.dirname(file), links), path.basename(file));
  const onMachine = locateOnMachine(place, real);
  try {
    if (links >= MOST_LINKS || !fs.lstatSync(onMachine, { throwIfNoEntry: false })?.isSymbolicLink()) return real;
    return resolveDestination(place, path.resolve(path.dirname(real), fs.readlinkSync(onMachine)), links + 1);
  } catch {
    return real;
  }
}

/** Returns a path relative to the checkout's root, with links followed. A path outside the checkout is absolute. */
function toCheckoutPath(place: View, file: string, followLast = true): string {
  if (/^~(\/|$)/.test(file)) return file;
  const absolute = path.resolve(place.cwd, file);
  const real = followLast
    ? resolveDestination(place, absolute)
    : path.join(resolveDestination(place, path.dirname(absolute)), path.basename(absolute));
  const relative = path.relative(place.cwd, real);
  if (!/^\.\.(\/|$)/.test(relative)) return relative || ".";
  return real === absolute ? file : real;
}

export interface Locator extends View {
  /** Says how the agent may use a path outside its checkout, if it may. The path has no links. */
  classifyOutside(file: string): Action["outside"];
}

export function locateAction(place: Locator, action: Action): Action {
  const { file_path: named, ...rest } = action;
  delete rest.outside;
  if (!named) return rest;
  const file_path = toCheckoutPath(place, named, action.tool !== "Delete");
  const isOutside = /^(\/|\.\.)/.test(file_path) && !isWithin(place.cwd, path.resolve(place.cwd, file_path));
  const outside = isOutside ? place.classifyOutside(path.resolve(place.cwd, file_path)) : undefined;
  return { ...rest, file_path, ...(outside && { outside }) };
}

export function locateOutcome(place: Locator, outcome: Outcome): Outcome {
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
