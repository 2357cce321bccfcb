// Reads the diffs of attempts that never reached the gate, and so have no diff among the run's blobs.
import type { AttemptHistory } from "../../src/projections/attempts.js";
import { listDiffPaths } from "../../src/projections/dashboard/diff.js";
import { readPatchOfWork } from "../operations/records/attempt-patch.js";
import type { RunSource } from "./run-source.js";

const PATCHES_KEPT = 16;

export class SavedWork {
  readonly #patches = new Map<string, Promise<string | undefined>>();

  constructor(readonly source: RunSource) {}

  async readPatch(commits: Pick<AttemptHistory, "base" | "work">): Promise<string> {
    const key = `${commits.base} ${commits.work}`;
    const patch = this.#patches.get(key) ?? readPatchOfWork(this.source, commits);
    this.#patches.set(key, patch);
    for (const old of [...this.#patches.keys()].slice(0, -PATCHES_KEPT)) this.#patches.delete(old);
    return (await patch) ?? "";
  }

  async addPaths(attempt: AttemptHistory): Promise<AttemptHistory> {
    return attempt.patch === undefined ? { ...attempt, paths: listDiffPaths(await this.readPatch(attempt)) } : attempt;
  }
}
