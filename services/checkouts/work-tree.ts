// The files of a commit in a folder. They are read and written through a private git directory and index, so nothing in
// the `.git` that agents and gates see is ever trusted.
import fs from "node:fs";
import path from "node:path";
import { computeSha256 } from "../../src/base/hash.js";
import { listCopiedRefs, writeCopiedRefs } from "../git/copied-refs.js";
import { buildGitConfigs, writeGitDirectory } from "../git/git-directory.js";
import { Git } from "../git/git.js";
import { type GitOrigin, openGitDirectory } from "../git/settings.js";
import { nameMarkVariable } from "../process/marked-processes.js";
import { readIfThere } from "../system/durable.js";
import { isReachable, lstatIfThere, removeTree } from "../system/trees.js";

export interface TreeEntry {
  mode: string;
  id: string;
  path: string;
}

export const SUBMODULE_MODE = "160000";

export class WorkTree {
  /** Runs git on these files with the private index. New objects are written to the origin repository. */
  readonly git: Git;
  /**
   * The submodules by path. One has no `files` when the user's repository lacks its commit; its folder is then empty.
   */
  readonly submodules = new Map<string, { commit: string; files?: WorkTree }>();

  constructor(
    readonly origin: GitOrigin,
    /** The folder that holds the files, and the working directory of every process. */
    readonly tree: string,
    /** The private git directory. */
    readonly own: string,
    /** Marks the processes that run here. */
    readonly mark: string,
  ) {
    const places = { GIT_DIR: own, GIT_WORK_TREE: tree, GIT_OBJECT_DIRECTORY: path.join(origin.gitDir, "objects") };
    // git carries the mark too, so that a git process which outlived a crash is stopped before the next owner starts.
    this.git = new Git(tree, { ...places, [nameMarkVariable(mark)]: "1" });
  }

  /** The path through which `.git` reaches the origin's objects. Their own path is covered in a sandbox. */
  get borrowedObjects(): string {
    return path.join(this.own, "borrowed");
  }

  /** Makes the files exactly those of a commit, with a fresh git directory that has the user's refs and no remote. */
  async reset(commit: string): Promise<void> {
    try {
      await this.#reset(commit);
    } catch {
      // The last user may have left the checkout in any state, so start again from an empty folder.
      await this.#wipe();
      await this.#reset(commit);
    }
  }

  async #reset(commit: string): Promise<void> {
    if (!lstatIfThere(this.tree)?.isDirectory()) await this.#wipe();
    const [configs, refs] = await Promise.all([this.#buildConfigs(), listCopiedRefs(this.origin.gitDir)]);
    // Files that were written under other settings, such as before a filter was set up, would look unchanged to git.
    if ((readIfThere(path.join(this.own, "config")) ?? configs.own) !== configs.own) await this.#wipe();
    const seen = path.join(this.tree, ".git");
    fs.rmSync(seen, { recursive: true, force: true });
    writeGitDirectory(this.own, this.origin, commit, configs.own);
    this.submodules.clear();
    await this.load(commit);
    await this.git.run(["clean", "-ffdxq"]);
    writeGitDirectory(seen, this.origin, commit, configs.seen);
    writeCopiedRefs(seen, refs);
    fs.rmSync(this.borrowedObjects, { force: true });
    fs.symlinkSync(path.join(this.origin.gitDir, "objects"), this.borrowedObjects);
    fs.writeFileSync(path.join(seen, "objects/info/alternates"), `${this.borrowedObjects}\n`);
    fs.cpSync(path.join(this.own, "index"), path.join(seen, "index"), { preserveTimestamps: true });
  }

  #buildConfigs(): ReturnType<typeof buildGitConfigs> {
    fs.mkdirSync(path.join(this.own, "refs"), { recursive: true });
    return buildGitConfigs(this.origin, fs.existsSync(path.join(this.own, "REFS")));
  }

  async #wipe(): Promise<void> {
    for (const folder of [this.tree, this.own]) await removeTree(folder);
    fs.mkdirSync(this.tree, { recursive: true });
  }

  /** Makes the tracked files those of a tree or commit. Other files stay. */
  async load(tree: string): Promise<void> {
    await this.git.run(["read-tree", "--reset", "-u", tree]);
    await this.#findSubmodules((files, commit) => files.reset(commit));
  }

  /**
   * Takes over a checkout that a dead process left. The files stay as they are, and the index is rebuilt from a tree.
   */
  async adopt(head: string, tree: string): Promise<void> {
    writeGitDirectory(this.own, this.origin, head, (await this.#buildConfigs()).own);
    for (const name of ["index", "index.lock"]) fs.rmSync(path.join(this.own, name), { force: true });
    await this.git.run(["read-tree", tree]);
    await this.#findSubmodules();
  }

  async listEntries(): Promise<TreeEntry[]> {
    const listing = await this.git.run(["ls-files", "--stage", "-z"]);
    return Array.from(listing.matchAll(/(\d+) (\w+) \d\t([^\0]+)\0/g), ([, mode = "", id = "", path = ""]) => ({
      mode,
      id,
      path,
    }));
  }

  async #findSubmodules(fill?: (files: WorkTree, commit: string) => Promise<void>): Promise<void> {
    if (!fs.existsSync(path.join(this.tree, ".gitmodules"))) return;
    for (const { mode, id: commit, path: name } of await this.listEntries()) {
      if (mode !== SUBMODULE_MODE || this.submodules.get(name)?.commit === commit || !isReachable(this.tree, name))
        continue;
      const origin = findSubmoduleOrigin(this.origin, name);
      const files = new WorkTree(
        origin,
        path.join(this.tree, name),
        path.join(this.own, "modules", computeSha256(name)),
        this.mark,
      );
      const known =
        fs.existsSync(origin.gitDir) &&
        (await openGitDirectory(origin.gitDir).runOrUndefined(["cat-file", "-e", commit])) !== undefined;
      if (fill) await (known ? fill(files, commit) : files.#wipe());
      this.submodules.set(name, { commit, files: known ? files : undefined });
    }
  }
}

/** Finds the submodule's objects in the user's repository. Nothing is ever fetched. */
function findSubmoduleOrigin({ root, gitDir, objectFormat }: GitOrigin, name: string): GitOrigin {
  const folder = path.join(root, name);
  const dotGit = path.join(folder, ".git");
  const named = /^gitdir: (.+)/.exec(readIfThere(dotGit) ?? "")?.[1];
  const found = named !== undefined ? path.resolve(folder, named) : fs.existsSync(dotGit) ? dotGit : undefined;
  return { root: folder, gitDir: found ?? path.join(gitDir, "modules", name), objectFormat };
}
