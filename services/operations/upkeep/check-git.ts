// `doctor`'s checks of git, the repository and the disks.
import fs from "node:fs";
import path from "node:path";
import { messageOf } from "../../../src/base/errors.js";
import { bytesText } from "../../../src/base/text/bytes.js";
import { some } from "../../../src/base/text/clip.js";
import { oneLine } from "../../../src/base/text/escape.js";
import { cacheRoot } from "../../checkouts/folders.js";
import { Git } from "../../git/git.js";
import { unfetched } from "../../git/partial.js";
import { OWN_IDENTITY, type Repository, authorOf, requireRecentGit, resolveCommit } from "../../git/repository.js";
import { readIfThere } from "../../system/durable.js";
import { findProgram } from "../../system/environment.js";
import { freeBytes } from "../../system/space.js";
import { parentsOf } from "../../system/trees.js";
import { type DoctorCheck, ok } from "./check.js";

const LITTLE_SPACE = 2 ** 30;
const NO_SPACE = 16 * 2 ** 20;

export async function checkGit(cwd: string): Promise<DoctorCheck> {
  const git = new Git(cwd);
  try {
    await requireRecentGit(git);
    return ok("git", await git.text(["version"]));
  } catch (error) {
    const cure = "Install git 2.38 or later: https://git-scm.com/downloads";
    return { name: "git", status: "problem", message: messageOf(error), cure };
  }
}

export async function checkRepository({ git, root }: Repository): Promise<DoctorCheck[]> {
  const checks = [ok("repository", root)];
  const add = (status: DoctorCheck["status"], name: string, message: string, cure: string): void =>
    void checks.push({ name, status, message, cure });
  const head = await resolveCommit(git, "HEAD");
  if (!head) add("problem", "commits", "There is no commit yet.", "Make one: runs start from HEAD.");
  const lack = head && (await unfetched(git, head));
  if (lack) add("problem", "partial clone", lack.message, lack.cure);
  if ((await authorOf(git)) === OWN_IDENTITY)
    add(
      "warning",
      "author",
      "git knows no author, so commits are made as countersign.",
      "Set user.name and user.email with git config.",
    );

  if ((await git.maybe(["config", "--bool", "commit.gpgsign"])) === "true") {
    const format = (await git.maybe(["config", "gpg.format"])) ?? "openpgp";
    const usual = { ssh: "ssh-keygen", x509: "gpgsm" }[format] ?? (await git.maybe(["config", "gpg.program"])) ?? "gpg";
    const signer = (await git.maybe(["config", `gpg.${format}.program`])) ?? usual;
    if (findProgram(signer)) checks.push(ok("signing", `Commits are signed with ${signer}.`));
    else
      add(
        "problem",
        "signing",
        `commit.gpgsign is on, but there is no ${signer}.`,
        "Install it, or turn commit.gpgsign off.",
      );
  }
  if (/\bfilter=lfs\b/.test(readIfThere(path.join(root, ".gitattributes")) ?? "")) {
    const works = (await git.maybe(["config", "filter.lfs.smudge"])) && (await git.maybe(["lfs", "version"]));
    if (works) checks.push(ok("lfs", works));
    else
      add(
        "warning",
        "lfs",
        "Git LFS is not set up, so checkouts get pointer files.",
        "Install git-lfs, then run: git lfs install && git lfs fetch",
      );
  }
  const absent = ((await git.maybe(["submodule", "status"])) ?? "")
    .split("\n")
    .flatMap((line) => /^-\w+ (.+)/.exec(line)?.[1] ?? []);
  if (absent.length > 0)
    add(
      "warning",
      "submodules",
      `Checkouts get empty folders for ${oneLine(some(absent))}.`,
      "Run: git submodule update --init --recursive",
    );
  return checks;
}

export function checkDisks(repository?: Repository): DoctorCheck[] {
  const places = [["cache", cacheRoot()], ...(repository ? [["git directory", repository.gitDir]] : [])];
  return places.map(([name = "", folder = ""]): DoctorCheck => {
    const existing = [folder, ...parentsOf(folder)].find((one) => fs.existsSync(one)) ?? "/";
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
    const free = freeBytes(existing);
    const message = Number.isFinite(free) ? `${folder}, ${bytesText(free)} free` : folder;
    if (free >= LITTLE_SPACE) return ok(name, message);
    const cure = `Free some space, as with countersign clean${elsewhere}.`;
    return { name, status: free < NO_SPACE ? "problem" : "warning", message, cure };
  });
}
