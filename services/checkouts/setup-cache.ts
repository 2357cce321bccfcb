// Caches what `setup` made. Each copy is taken before anything else runs in the checkout, and no sandbox can see it
// (I7).
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { groupBy } from "../../src/base/groups.js";
import type { Role } from "../../src/protocol/messages.js";
import { holdsOnlyDownloads } from "../sandbox/caches.js";
import { listIfThere, readIfThere, writeDurably } from "../system/durable.js";
import { lstatIfThere, removeTree } from "../system/trees.js";
import type { Checkout } from "./checkout.js";
import { hashSetupInputs, setupInputsSchema } from "./setup-inputs.js";
import { mentions, storeFiles } from "./stored-files.js";
import type { TreeEntry } from "./work-tree.js";

const recordSchema = z.object({
  run: z.string(),
  /** Identifies what the setup depends on outside the commit: the run, the command and the copied files. */
  recipe: z.string(),
  inputs: setupInputsSchema,
  digest: z.string(),
  /** The files and folders that the setup made or changed. */
  outputs: z.array(z.string()),
  /** The only checkout that can use this copy, if it was made without a sandbox and contains its own path. */
  only: z.string().optional(),
  /** The copy may need something in its role's package caches, which the other role cannot see. */
  needsCaches: z.boolean().optional(),
  /** Its run is over. It is kept only so that the next copy can share its contents. */
  retired: z.boolean().optional(),
});
export type SetupRecord = z.infer<typeof recordSchema>;
export type Cached = SetupRecord & { folder: string; role: Role };

const ROLES = ["auditor", "executor"] as const;
/** How many shared copies are kept for a role, and how many more are kept for each single checkout. */
const KEPT = { shared: 8, bound: 2 };
/** A copy that nothing has used or written to for this long is removed, even if its run never ended. */
const ABANDONED_MS = 24 * 3_600_000;
/** Python's tools may keep an environment elsewhere, under a name made from the checkout's path. */
const BINDS_TO_PATH = ["pyproject.toml", "Pipfile", "setup.py"];

const locateRecord = (folder: string): string => path.join(folder, "record.json");
export const isIntact = ({ folder }: Cached): boolean => fs.existsSync(locateRecord(folder));

const listFolders = (setups: string, role: Role): string[] =>
  listIfThere(path.join(setups, role)).map((name) => path.join(setups, role, name));

/** Lists one role's complete copies, the most recently used first. */
function listCached(setups: string, role: Role): Cached[] {
  const found = listFolders(setups, role).flatMap((folder) => {
    try {
      const record = recordSchema.parse(JSON.parse(readIfThere(locateRecord(folder)) ?? ""));
      return { ...record, folder, role, used: fs.statSync(folder).mtimeMs };
    } catch {
      return [];
    }
  });
  return found.sort((a, b) => b.used - a.used);
}

export async function removeCached({ folder }: Pick<Cached, "folder">): Promise<void> {
  // The record is removed first, so that a process which is copying from this folder notices the removal.
  fs.rmSync(locateRecord(folder), { force: true });
  await removeTree(folder);
}

/** No later run can use a run's copies. Of all retired copies, each role keeps one. */
export async function retireSetups(setups: string, run: string): Promise<void> {
  for (const role of ROLES) {
    const [newest, ...older] = listCached(setups, role).filter((one) => one.retired || one.run === run);
    if (newest && !newest.retired)
      writeDurably(locateRecord(newest.folder), JSON.stringify(recordSchema.parse({ ...newest, retired: true })));
    for (const one of older) await removeCached(one);
  }
}

/** The cache as one checkout sees it. An executor takes what an auditor made, and never the reverse (I7). */
export class SetupCache {
  constructor(readonly checkout: Checkout) {}

  #listTrusted(): Cached[] {
    const { setups, role } = this.checkout;
    return [...new Set([role, "auditor"] as const)].flatMap((maker) => listCached(setups, maker));
  }

  find(recipe: string, entries: readonly TreeEntry[]): Cached | undefined {
    const { tree, role } = this.checkout;
    const found = this.#listTrusted()
      .filter((one) => one.recipe === recipe && !one.retired)
      .filter((one) => (one.only ?? tree) === tree && (one.role === role || !one.needsCaches))
      .find((one) => one.digest === hashSetupInputs(entries, one.inputs));
    if (found) fs.utimesSync(found.folder, new Date(), new Date());
    return found;
  }

  /**
   * Stores what `setup` has just made, and returns the stamps of its files. `cwd` is the path at which `setup` saw the
   * checkout. In a sandbox, that is the same for every checkout.
   */
  async add(record: SetupRecord, cwd: string): Promise<{ stamps: string[]; isBound: boolean }> {
    const { tree, setups, role } = this.checkout;
    const folder = path.join(setups, role, randomUUID());
    try {
      const earlier = this.#listTrusted().map((one) => one.folder);
      const stamps = await storeFiles(tree, record.outputs, folder, earlier);
      const limits = cwd === tree ? await this.#findPathLimit(folder) : await this.#findRoleLimit(folder);
      // The record is written last, so that an incomplete copy is never found.
      fs.writeFileSync(locateRecord(folder), JSON.stringify({ ...record, ...limits }));
      await this.#evict();
      return { stamps, isBound: limits.only !== undefined };
    } catch (error) {
      await removeTree(folder);
      throw error;
    }
  }

  async #findPathLimit(folder: string): Promise<Partial<SetupRecord>> {
    const { tree } = this.checkout;
    const isPython = BINDS_TO_PATH.some((name) => fs.existsSync(path.join(tree, name)));
    return isPython || (await mentions(folder, tree)) ? { only: tree } : {};
  }

  async #findRoleLimit(folder: string): Promise<Partial<SetupRecord>> {
    const { caches, role } = this.checkout;
    if (role === "executor") return {};
    // Some tools write a relative path to their cache, so only the end of the path is looked for.
    const pathEnd = caches.split(path.sep).slice(-3).join(path.sep);
    return { needsCaches: !holdsOnlyDownloads(caches) || (await mentions(folder, pathEnd)) };
  }

  async #evict(): Promise<void> {
    const { setups, role } = this.checkout;
    const all = listCached(setups, role);
    const byCheckout = groupBy(
      all.filter(({ retired }) => !retired),
      ({ only = "" }) => only,
    );
    const surplus = [...byCheckout].flatMap(([only, copies]) => copies.slice(only ? KEPT.bound : KEPT.shared));
    const abandoned = ROLES.flatMap((one) => listFolders(setups, one))
      .filter((folder) => Date.now() - (lstatIfThere(folder)?.mtimeMs ?? Infinity) > ABANDONED_MS)
      .map((folder) => ({ folder }));
    for (const one of [...all.filter(({ retired }) => retired), ...surplus, ...abandoned]) await removeCached(one);
  }
}
