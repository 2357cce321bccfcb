// A model of git: trees are maps from path to text, and commits have one parent.
import { createHash } from "node:crypto";

const idOf = (value) => createHash("sha1").update(JSON.stringify(value)).digest("hex");

export class Repository {
  #commits = new Map();
  refs = new Map();
  /** What each job has in its checkout. Like a real one, it outlives the job's process. */
  checkouts = new Map();

  constructor() {
    this.base = this.branch = this.commit(undefined, {});
  }

  commit(parent, files, message = "") {
    const tree = idOf(Object.entries(files).sort());
    const id = idOf([parent, tree, message]);
    this.#commits.set(id, { id, parent, tree, files, message });
    return id;
  }

  read(id) {
    return this.#commits.get(id);
  }

  filesOfTree(tree) {
    for (const commit of this.#commits.values()) if (commit.tree === tree) return commit.files;
    throw new Error(`There is no tree ${tree}.`);
  }

  /** The paths in which a commit differs from its parent. */
  changed(id) {
    const { parent, files } = this.read(id);
    return Object.keys(files).filter((path) => files[path] !== this.read(parent).files[path]);
  }

  /** A commit on `onto` with the work's changes, or undefined on a conflict. */
  apply(onto, work) {
    const [base, ours, theirs] = [this.read(work).parent, onto, work].map((id) => this.read(id).files);
    const paths = this.changed(work);
    if (paths.some((path) => ours[path] !== base[path] && ours[path] !== theirs[path])) return undefined;
    return this.commit(onto, { ...ours, ...Object.fromEntries(paths.map((path) => [path, theirs[path]])) });
  }

  latestWork({ work, unfinished }) {
    return this.checkouts.get(unfinished.findLast((job) => this.checkouts.has(job))) ?? work;
  }

  /** The branch's commits since the base, oldest first. */
  history() {
    const commits = [];
    for (let id = this.branch; id !== this.base; id = this.read(id).parent) commits.unshift(this.read(id));
    return commits;
  }
}

export function listMigrations(files) {
  return Object.values(files).filter((text) => text.startsWith("migration "));
}

/** The simulated test suite. It fails on a broken file, two changes that never fit, or two migrations of one number. */
export function isGreen(files) {
  const texts = Object.values(files);
  const migrations = listMigrations(files);
  if (new Set(migrations).size < migrations.length) return false;
  return !texts.includes("broken") && texts.filter((text) => text === "clash").length < 2;
}
