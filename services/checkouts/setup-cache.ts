// Caches what `setup` made. Each copy is taken before anything else runs in the checkout, and no sandbox can see it
// (I7).
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { groupBy } from "../../src/base/groups.js";
import { listIfThere, readIfThere } from "../system/durable.js";
import { copyInto, mentions, removeTree } from "../system/trees.js";
import type { Checkout } from "./checkout.js";
import { hashSetupInputs, setupInputsSchema } from "./setup-inputs.js";
import type { TreeEntry } from "./work-tree.js";

const recordSchema = z.object({
  /** Identifies what the setup depends on outside the commit: the run, the command and the copied files. */
  recipe: z.string(),
  inputs: setupInputsSchema,
  digest: z.string(),
  /** The files and folders that the setup made or changed. */
  outputs: z.array(z.string()),
  /** The only checkout that can use this copy, if it was made without a sandbox and contains its own path. */
  only: z.string().optional(),
});
export type Cached = z.infer<typeof recordSchema> & { folder: string };

/** How many shared copies are kept for a role, and how many more are kept for each single checkout. */
const KEPT = { shared: 4, bound: 2 };
const ABANDONED_MS = 24 * 3_600_000;
/** Python's tools may keep an environment elsewhere, under a name made from the checkout's path. */
const BINDS_TO_PATH = ["pyproject.toml", "Pipfile", "setup.py"];

export const locateStored = (cached: Pick<Cached, "folder">, output: string): string =>
  path.join(cached.folder, "files", output);
export const isIntact = ({ folder }: Cached): boolean => fs.existsSync(path.join(folder, "record.json"));

/** One role's cache, as one checkout sees it. An auditor never takes what an executor made. */
export class SetupCache {
  readonly #folder: string;

  constructor(readonly checkout: Checkout) {
    this.#folder = path.join(path.dirname(checkout.folder), "setup", checkout.role);
  }

  /** Lists the cached setups, the most recently used first. */
  #listCached(): Cached[] {
    const found = listIfThere(this.#folder).flatMap((name) => {
      const folder = path.join(this.#folder, name);
      try {
        const record = recordSchema.parse(JSON.parse(readIfThere(path.join(folder, "record.json")) ?? ""));
        return { ...record, folder, used: fs.statSync(folder).mtimeMs };
      } catch {
        return [];
      }
    });
    return found.sort((a, b) => b.used - a.used);
  }

  find(recipe: string, entries: readonly TreeEntry[]): Cached | undefined {
    const { tree } = this.checkout;
    const found = this.#listCached().find(
      (one) =>
        one.recipe === recipe && (one.only ?? tree) === tree && one.digest === hashSetupInputs(entries, one.inputs),
    );
    if (found) fs.utimesSync(found.folder, new Date(), new Date());
    return found;
  }

  /** `cwd` is the path at which `setup` saw the checkout. In a sandbox, that is the same for every checkout. */
  async add(record: Omit<Cached, "folder" | "only">, cwd: string): Promise<Cached> {
    const { tree } = this.checkout;
    const folder = path.join(this.#folder, randomUUID());
    try {
      for (const [parent, names] of groupByParent(record.outputs))
        await copyInto(
          locateStored({ folder }, parent),
          names.map((name) => path.join(tree, name)),
        );
      const isPython = BINDS_TO_PATH.some((name) => fs.existsSync(path.join(tree, name)));
      const bound = cwd === tree && (isPython || (await mentions(folder, tree)));
      const whole = { ...record, only: bound ? tree : undefined };
      // The record is written last, so that an incomplete copy is never found.
      fs.writeFileSync(path.join(folder, "record.json"), JSON.stringify(whole));
      await this.#evict(whole.only);
      return { ...whole, folder };
    } catch (error) {
      await removeTree(folder);
      throw error;
    }
  }

  async remove({ folder }: Pick<Cached, "folder">): Promise<void> {
    // The record is removed first, so that a process which is copying from this folder notices the removal.
    fs.rmSync(path.join(folder, "record.json"), { force: true });
    await removeTree(folder);
  }

  async #evict(only: string | undefined): Promise<void> {
    const all = this.#listCached();
    const old = all.filter((one) => one.only === only).slice(only === undefined ? KEPT.shared : KEPT.bound);
    const unfinished = listIfThere(this.#folder)
      .map((name) => ({ folder: path.join(this.#folder, name) }))
      .filter(({ folder }) => !all.some((one) => one.folder === folder))
      .filter(
        ({ folder }) =>
          Date.now() - (fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > ABANDONED_MS,
      );
    for (const one of [...old, ...unfinished]) await this.remove(one);
  }
}

/** Groups paths by their parent folder, because one process can copy all the paths of a folder. */
export function groupByParent(names: readonly string[]): Map<string, string[]> {
  return groupBy(names, (name) => path.dirname(name));
}
