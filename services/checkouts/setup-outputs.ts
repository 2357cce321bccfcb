// Copies a cached setup into a checkout. Entries that the checkout still has unchanged from last time are not copied
// again.
import fs from "node:fs";
import path from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import * as z from "zod";
import { listIfThere, readIfThere } from "../system/durable.js";
import { computeFingerprint, copyInto, isReachable, lstatIfThere, removeTree } from "../system/trees.js";
import type { Checkout } from "./checkout.js";
import { type Cached, groupByParent, isIntact, locateStored } from "./setup-cache.js";

const noteSchema = z.object({
  /** The folder of the cache's copy. */
  from: z.string(),
  /** For each output that is a folder, the fingerprint of each of its entries, as they were put there. */
  folders: z.array(z.tuple([z.string(), z.array(z.tuple([z.string(), z.string()]))])),
});
type Note = z.infer<typeof noteSchema>;
type Fingerprints = Map<string, string>;

export class SetupOutputs {
  readonly #noteFile: string;
  readonly #parking: string;
  #parked?: Note;

  constructor(readonly checkout: Checkout) {
    this.#noteFile = path.join(checkout.folder, "setup.json");
    this.#parking = path.join(checkout.folder, "parked");
  }

  /** Moves the last setup's folders out of the way of a reset. */
  async moveAside(): Promise<void> {
    const { tree } = this.checkout;
    await this.discard();
    try {
      const note = noteSchema.parse(JSON.parse(readIfThere(this.#noteFile) ?? ""));
      fs.mkdirSync(this.#parking);
      note.folders.forEach(([name], index) => {
        if (isReachable(tree, name) && lstatIfThere(path.join(tree, name))?.isDirectory())
          fs.renameSync(path.join(tree, name), path.join(this.#parking, `${index}`));
      });
      this.#parked = note;
    } catch {
      // If the folders cannot be moved, everything is copied from the cache.
    }
    fs.rmSync(this.#noteFile, { force: true });
  }

  async discard(): Promise<void> {
    this.#parked = undefined;
    await removeTree(this.#parking);
  }

  /** Copies a cached setup into the checkout. If this throws, the checkout must be reset. */
  async restore(cached: Cached): Promise<void> {
    const { tree } = this.checkout;
    const parked = this.#parked?.from === cached.folder ? this.#parked.folders : [];
    const numbers = new Map(parked.map(([name], index) => [name, index]));
    const untouched = new Map<string, Fingerprints>();
    const missing: string[] = [];
    for (const name of cached.outputs) {
      if (!isReachable(tree, name)) throw new Error(`A link or a file is in the way of ${name}.`);
      const [target, number = -1] = [path.join(tree, name), numbers.get(name)];
      const kept = path.join(this.#parking, `${number}`);
      await removeTree(target);
      if (!fs.existsSync(kept)) {
        missing.push(name);
        continue;
      }
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.chmodSync(kept, fs.statSync(locateStored(cached, name)).mode);
      fs.renameSync(kept, target);
      const fingerprints = await removeChanged(target, new Map(parked[number]?.[1]));
      untouched.set(name, fingerprints);
      missing.push(
        ...fs
          .readdirSync(locateStored(cached, name))
          .flatMap((entry) => (fingerprints.has(entry) ? [] : `${name}/${entry}`)),
      );
    }
    for (const [parent, names] of groupByParent(missing))
      await copyInto(
        path.join(tree, parent),
        names.map((name) => locateStored(cached, name)),
      );
    if (!isIntact(cached)) throw new Error("The cache was cleaned meanwhile.");
    await this.note(cached, untouched);
  }

  /** Records that the checkout now holds exactly what the cache does. */
  async note(cached: Cached, known = new Map<string, Fingerprints>()): Promise<void> {
    const note: Note = { from: cached.folder, folders: [] };
    for (const name of cached.outputs) {
      const folder = path.join(this.checkout.tree, name);
      if (!lstatIfThere(folder)?.isDirectory()) continue;
      const fingerprints: [string, string][] = [];
      for (const entry of listIfThere(folder))
        fingerprints.push([
          entry,
          known.get(name)?.get(entry) ?? (await takeFingerprint(path.join(folder, entry))) ?? "",
        ]);
      note.folders.push([name, fingerprints]);
    }
    fs.writeFileSync(this.#noteFile, JSON.stringify(note));
  }
}

/** Fingerprints a file or folder without holding up heartbeats for long, because a large folder takes a while. */
async function takeFingerprint(file: string): Promise<string | undefined> {
  await breathe();
  return computeFingerprint(file);
}

/** Removes each entry of a folder that has changed, and returns the fingerprints of the rest. */
async function removeChanged(folder: string, before: Fingerprints): Promise<Fingerprints> {
  const same: Fingerprints = new Map();
  for (const entry of fs.readdirSync(folder)) {
    const [file, print] = [path.join(folder, entry), before.get(entry)];
    if (print !== undefined && print === (await takeFingerprint(file))) same.set(entry, print);
    else await removeTree(file);
  }
  if (fs.readdirSync(folder).length > same.size) throw new Error(`Something in ${folder} cannot be removed.`);
  return same;
}
