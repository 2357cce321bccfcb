// Chooses the two ends of an audit, where the flags leave them open.
import { BadInput } from "../../../src/base/errors.js";
import type { Git } from "../../git/git.js";
import { listUncommittedPaths, resolveCommit } from "../../git/repository.js";
import type { AuditRequest } from "./request.js";

/** A commit, with the name by which the user knows it. */
export interface NamedCommit {
  name: string;
  id: string;
}

export interface AuditRange {
  base: NamedCommit;
  /** For uncommitted work, this is the commit that the work is on. */
  head: NamedCommit;
  mergeBase: string;
  uncommitted: boolean;
  /** The uncommitted paths that the audit leaves out. */
  leftOut: string[];
}

const USUAL_BRANCHES = ["main", "master", "trunk"];

/** A remote's copy comes first, so that commits which are not pushed yet count as the change. */
async function findDefaultBranch(git: Git): Promise<string> {
  const listing = await git.run(["for-each-ref", "--format=%(refname:short) %(symref:short)", "refs/remotes/*/HEAD"]);
  const remoteHeads = listing.split("\n").flatMap((line) => line.split(" ")[1] || []);
  const own = await git.runOrUndefined(["config", "init.defaultBranch"]);
  const usual = own ? [...USUAL_BRANCHES, own] : USUAL_BRANCHES;
  const candidates = [
    ...remoteHeads.filter((name) => name.startsWith("origin/")),
    ...remoteHeads,
    ...usual.map((name) => `origin/${name}`),
    ...usual,
  ];
  for (const name of candidates) if (await resolveCommit(git, name)) return name;
  throw new BadInput(
    `The default branch is unknown: no remote names one, and there is none of ${usual.join(", ")}. Pass --base BRANCH.`,
  );
}

async function requireCommit(git: Git, flag: string, name: string): Promise<NamedCommit> {
  const id = await resolveCommit(git, name);
  if (id !== undefined) return { name, id };
  if (name === "HEAD") throw new BadInput("This repository has no commit yet. Make one first.");
  throw new BadInput(`${flag} ${name} is no commit. Name a branch, a tag or a commit; in CI, fetch it first.`);
}

export async function chooseRange(git: Git, request: AuditRequest & { each?: boolean }): Promise<AuditRange> {
  if (request.uncommitted && request.head !== undefined)
    throw new BadInput("--uncommitted makes the working tree the head, so it does not go with --head. Leave one out.");
  const [head, dirty] = await Promise.all([
    requireCommit(git, "--head", request.head ?? "HEAD"),
    request.uncommitted ? [] : listUncommittedPaths(git),
  ]);
  const isOpen = request.base === undefined && request.head === undefined && !request.each;
  const uncommitted = request.uncommitted === true || (isOpen && dirty.length > 0);
  const base = await requireCommit(
    git,
    "--base",
    request.base ?? (uncommitted ? "HEAD" : await findDefaultBranch(git)),
  );
  const mergeBase = await git.runOrUndefined(["merge-base", base.id, head.id]);
  if (mergeBase === undefined) {
    throw new BadInput(
      `${base.name} and ${head.name} have no commit in common. If this clone is shallow, run: git fetch --unshallow`,
    );
  }
  return { base, head, mergeBase, uncommitted, leftOut: uncommitted ? [] : dirty };
}
