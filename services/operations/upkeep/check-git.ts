// `doctor`'s checks of git, the repository and the disks.
import fs from "node:fs";
import path from "node:path";
import { describeError } from "../../../src/base/errors.js";
import { formatBytes } from "../../../src/base/text/bytes.js";
import { listSome } from "../../../src/base/text/clip.js";
import { toOneLine } from "../../../src/base/text/escape.js";
import { findCacheRoot } from "../../checkouts/folders.js";
import { Git } from "../../git/git.js";
import { explainUnfetched } from "../../git/partial.js";
import { OWN_IDENTITY, type Repository, readAuthor, requireRecentGit, resolveCommit } from "../../git/repository.js";
import { explainSigningFailure, isSigningOn } from "../../git/signing.js";
import { readIfThere } from "../../system/durable.js";
import { measureFreeBytes } from "../../system/space.js";
import { listParents } from "../../system/trees.js";
import { type DoctorCheck, passCheck } from "./check.js";

const LITTLE_SPACE = 2 ** 30;
const NO_SPACE = 16 * 2 ** 20;

export async function checkGit(cwd: string): Promise<DoctorCheck> {
  const git = new Git(cwd);
  try {
    await requireRecentGit(git);
    return passCheck("git", await git.run(["version"]));
  } catch (error) {
    const cure = "Install git 2.38 or later: https://git-scm.com/downloads";
    return { name: "git", status: "problem", message: describeError(error), cure };
  }
}

export async function checkRepository({ git, root }: Repository): Promise<DoctorCheck[]> {
  const checks = [passCheck("repository", root)];
  const add = (status: DoctorCheck["status"], name: string, message: string, cure: string): void =>
    void checks.push({ name, status, message, cure });
  const head = await resolveCommit(git, "HEAD");
  if (!head) add("problem", "commits", "There is no commit yet.", "Make one: runs start from HEAD.");
  const lack = head && (await explainUnfetched(git, head));
  if (lack) add("problem", "partial clone", lack.message, lack.cure);
  if ((await readAuthor(git)) === OWN_IDENTITY)
    add(
      "warning",
      "author",
      "git knows no author, so commits are made as countersign.",
      "Set user.name and user.email with git config.",
    );

  if (await isSigningOn(git)) {
    const failure = await explainSigningFailure(git);
    if (failure) add("problem", "signing", failure.message, failure.cure);
    else checks.push(passCheck("signing", "A trial commit was signed."));
  }
  if (/\bfilter=lfs\b/.test(readIfThere(path.join(root, ".gitattributes")) ?? "")) {
    const works =
      (await git.runOrUndefined(["config", "filter.lfs.smudge"])) && (await git.runOrUndefined(["lfs", "version"]));
    if (works) checks.push(passCheck("lfs", works));
    else
      add(
        "warning",
        "lfs",
        "Git LFS is not set up, so checkouts get pointer files.",
        "Install git-lfs, then run: git lfs install && git lfs fetch",
      );
  }
  const absent = ((await git.runOrUndefined(["submodule", "status"])) ?? "")
    .split("\n")
    .flatMap((line) => /^-\w+ (.+)/.exec(line)?.[1] ?? []);
  if (absent.length > 0)
    add(
      "warning",
      "submodules",
      `Checkouts get empty folders for ${toOneLine(listSome(absent))}.`,
      "Run: git submodule update --init --recursive",
    );
  return checks;
}

export function checkDisks(repository?: Repository): DoctorCheck[] {
  const places = [["cache", findCacheRoot()], ...(repository ? [["git directory", repository.gitDir]] : [])];
  return places.map(([name = "", folder = ""]): DoctorCheck => {
    const existing = [folder, ...listParents(folder)].find((one) => fs.existsSync(one)) ?? "/";
    const elsewhere = name === "cache" ? ", or set XDG_CACHE_HOME to another place" : "";
    try {
      fs.accessSync(existing, fs.constants.W_OK);
    } catch {
      return {
        name,
        status: "problem",
        message: `${existing} cannot be written.`,
        cure: `Mend its permissions${elsewhere}.`,
      };
    }
    const free = measureFreeBytes(existing);
    const message = Number.isFinite(free) ? `${folder}, ${formatBytes(free)} free` : folder;
    if (free >= LITTLE_SPACE) return passCheck(name, message);
    const cure = `Free some space, as with countersign clean${elsewhere}.`;
    return { name, status: free < NO_SPACE ? "problem" : "warning", message, cure };
  });
}
