// Finds out whether a landing's commit could be signed, before any work depends on it.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CannotGoOn } from "../../src/base/errors.js";
import { toOneLine } from "../../src/base/text/escape.js";
import type { Git } from "./git.js";
import { buildIdentityVariables } from "./objects.js";
import { readAuthor } from "./repository.js";

/** Long enough for a person to answer a key agent's dialog. */
const SIGNING_TIMEOUT_MS = 120_000;

export async function isSigningOn(git: Git): Promise<boolean> {
  return (await git.runOrUndefined(["config", "--bool", "commit.gpgsign"])) === "true";
}

/** Signs a trial commit as a landing does, and explains a failure. The commit is stored outside the repository (I9). */
export async function explainSigningFailure(git: Git): Promise<{ message: string; cure: string } | undefined> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-"));
  try {
    const env = { ...buildIdentityVariables(await readAuthor(git)), GIT_OBJECT_DIRECTORY: folder };
    const tree = await git.run(["mktree"], { env });
    const options = { env, input: "A trial of signing\n", timeoutMs: SIGNING_TIMEOUT_MS };
    const { exit, stderr } = await git.tryRun(["commit-tree", "-S", tree], options);
    if (exit === 0) return undefined;
    const cause = exit === null ? "the signer did not answer" : toOneLine(stderr);
    const unlock =
      (await git.runOrUndefined(["config", "gpg.format"])) === "ssh"
        ? "load it with ssh-add"
        : "unlock it in gpg-agent with: echo | gpg --clearsign";
    return {
      message: `commit.gpgsign is on, but git cannot sign a commit without a terminal (${cause}).`,
      cure: `If the key has a passphrase, ${unlock}. Otherwise check user.signingkey and the signer, or turn commit.gpgsign off.`,
    };
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Stops a run that could land nothing, before an agent works for it. */
export async function requireSigner(git: Git): Promise<void> {
  const failure = (await isSigningOn(git)) && (await explainSigningFailure(git));
  if (failure) throw new CannotGoOn(`${failure.message} ${failure.cure}`);
}
