// Chooses the two ends of an audit, where the flags leave them open.
import { STOP_HOOKS } from "../../../src/agents/stop-hooks.js";
import { BadInput } from "../../../src/base/errors.js";
import { listSome } from "../../../src/base/text/clip.js";
import type { Git } from "../../git/git.js";
import { type Repository, listUncommittedPaths, resolveCommit } from "../../git/repository.js";
import { explainInnerWork, readTreeStatus } from "../../git/tree-status.js";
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
  /** The change is the working tree, or with `--staged` the index. */
  uncommitted: boolean;
  /** Sentences about the uncommitted work that the audit leaves out. */
  leftOut: string[];
}

const USUAL_BRANCHES = ["main", "master", "trunk"];
/** `hook install` leaves one of these uncommitted for good, and it must not hide a branch's commits from the audit. */
const HOOK_FILES = Object.values(STOP_HOOKS).map(({ file }) => file);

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

/** Each of these flags says what is judged, and `--each` needs commits. */
function refuseClashingFlags(request: AuditRequest & { each?: boolean }): void {
  const [first, second] = (["uncommitted", "staged", "head", "each"] as const).filter((flag) => request[flag]);
  if (first !== "head" && second !== undefined)
    throw new BadInput(`--${second} does not go with --${first}, because each says what is judged. Leave one out.`);
}

export async function chooseRange(
  repository: Repository,
  request: AuditRequest & { each?: boolean },
): Promise<AuditRange> {
  const { git } = repository;
  refuseClashingFlags(request);
  const isAsked = request.uncommitted === true || request.staged === true;
  const [head, status] = await Promise.all([
    requireCommit(git, "--head", request.head ?? "HEAD"),
    readTreeStatus(repository),
  ]);
  const isOpen = request.base === undefined && request.head === undefined && !request.each;
  const uncommitted = isAsked || (isOpen && status.ownWork.some((name) => !HOOK_FILES.includes(name)));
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
  const leftOut = request.staged ? [] : explainInnerWork(status);
  if (!uncommitted && status.ownWork.length > 0) {
    const paths = listSome(await listUncommittedPaths(git), 5);
    leftOut.unshift(`Uncommitted work is left out: ${paths}. To judge it, pass --uncommitted.`);
  }
  return { base, head, mergeBase, uncommitted, leftOut };
}
