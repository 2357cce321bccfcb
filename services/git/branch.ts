// Creates and moves the run's branch. No other code moves it, and every move is a compare-and-swap (I6).
import { BadInput, CannotGoOn, requireDefined } from "../../src/base/errors.js";
import { makePrintable } from "../../src/base/text/escape.js";
import type { Event } from "../../src/events/schema.js";
import { nameRunBranch } from "../../src/model/refs.js";
import type { Git } from "./git.js";
import { type Commit, commitTree, readCommit } from "./objects.js";
import { updateRef } from "./refs.js";
import { isSigningOn } from "./signing.js";
import { appendTrailers } from "./trailers.js";

const nameRef = (run: string): string => `refs/heads/${nameRunBranch(run)}`;

/** The branch's tip, and the checkout that has it checked out. */
export async function inspectBranch(git: Git, run: string): Promise<{ tip?: string; checkout?: string }> {
  const line = await git.run(["for-each-ref", "--format=%(objectname) %(worktreepath)", nameRef(run)]);
  const [, tip, checkout] = /^(\w+) (.+)?/.exec(line) ?? [];
  return { tip, checkout };
}

/** Whether the names that a new run would use in git are unused. */
export async function isBranchFree(git: Git, run: string): Promise<boolean> {
  const names = await git.run([
    "for-each-ref",
    "--format=%(refname)",
    "refs/heads/countersign",
    `refs/countersign/${run}`,
  ]);
  const refs = names.split("\n");
  if (refs.includes("refs/heads/countersign")) {
    throw new BadInput(
      "A branch is called countersign, so git cannot have countersign/RUN. Rename it: git branch -m countersign NAME",
    );
  }
  return !refs.some((ref) => `${ref}/`.startsWith(`${nameRef(run)}/`) || ref.startsWith("refs/countersign/"));
}

/** Creates the branch if it is missing. */
export async function ensureBranch(git: Git, run: string, head: string): Promise<void> {
  if ((await inspectBranch(git, run)).tip === undefined) await updateRef(git, nameRef(run), head, "");
}

/** Moves the branch forward to commits that a person made elsewhere. */
export async function advanceBranch(git: Git, run: string, from: string, to: string): Promise<void> {
  requireNotCheckedOut(run, (await inspectBranch(git, run)).checkout);
  await updateRef(git, nameRef(run), to, from);
}

export function requireNotCheckedOut(run: string, checkout: string | undefined): void {
  if (checkout === undefined) return;
  throw new CannotGoOn(
    `${nameRunBranch(run)} is checked out in ${checkout}, and is not moved under you. Switch to another branch there.`,
  );
}

export function createMovedBranchError(run: string, head: string): CannotGoOn {
  const branch = nameRunBranch(run);
  return new CannotGoOn(
    `Someone has moved ${branch}. Audit their commits and take them in with \`countersign adopt --run ${run}\`, ` +
      `or keep them on another branch and put it back: git branch -f ${branch} ${head}`,
  );
}

/** The two parts of the message of the commit that an event approved. */
function buildLandingMessage({ run, task = "", hash, data }: Event<"report.validated">): [string, string] {
  // A trailer is one line without outer spaces, so any other id is quoted.
  const name = makePrintable(task).replaceAll("\n", "").trim() === task ? task : JSON.stringify(task);
  const text = makePrintable(requireDefined(data.landing, "the landing").message).trim();
  return [text, `Countersign-Run: ${run}\nCountersign-Task: ${name}\nCountersign-Log: ${hash}\n`];
}

/** Whether a commit is the one that an event approved. A signature makes its id unpredictable, so fields are compared. */
export function matchesApproval({ tree, parents, message }: Commit, approval: Event<"report.validated">): boolean {
  const { landing } = approval.data;
  if (tree !== landing?.tree || parents.join() !== landing.parent) return false;
  const parts = buildLandingMessage(approval);
  // Stored runs have commits whose trailers stand in a paragraph of their own, whatever the text ends with.
  return [appendTrailers(...parts), parts.join("\n\n")].includes(`${message}\n`);
}

/** Makes the approved commit and moves the branch to it. Doing it twice changes nothing (I4). A fork may land what its first run approved. */
export async function land(git: Git, approval: Event<"report.validated">, run = approval.run): Promise<string> {
  const { at } = approval;
  const { tree, parent, author } = requireDefined(approval.data.landing, "the landing");
  const [{ tip, checkout }, sign] = await Promise.all([inspectBranch(git, run), isSigningOn(git)]);
  if (tip !== parent) {
    if (tip !== undefined && matchesApproval(await readCommit(git, tip), approval)) return tip;
    throw createMovedBranchError(run, parent);
  }
  requireNotCheckedOut(run, checkout);
  const commit = await commitTree(git, {
    tree,
    parent,
    author,
    at,
    message: appendTrailers(...buildLandingMessage(approval)),
    sign,
  });
  try {
    await updateRef(git, nameRef(run), commit, parent);
    return commit;
  } catch (error) {
    // A cluster's last leader may have made the same landing just now.
    if ((await inspectBranch(git, run)).tip === parent) throw error;
    return land(git, approval, run);
  }
}
