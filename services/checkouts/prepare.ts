// Gets a checkout ready for a job: the commit's files, the config's `copy` and `link`, and what `setup` makes.
import path from "node:path";
import { computeSha256 } from "../../src/base/hash.js";
import type { JobBase } from "../../src/protocol/messages.js";
import type { LaunchOptions, ProcessResult } from "../process/launch.js";
import { isSandboxed } from "../sandbox/availability.js";
import { learnSecrets } from "../secrets/load.js";
import { resolveLinks } from "../system/paths.js";
import { computeFingerprint, lstatIfThere } from "../system/trees.js";
import type { Checkout } from "./checkout.js";
import { listExtras, placeExtras } from "./extras.js";
import { listModified } from "./modified.js";
import { SetupCache, type SetupRecord, removeCached } from "./setup-cache.js";
import { assumeInputs, hashSetupInputs, listSoughtFiles, watchReads } from "./setup-inputs.js";
import { SetupOutputs } from "./setup-outputs.js";
import { takeSetupTurn } from "./setup-turns.js";
import { runSetup } from "./setup.js";
import type { TreeEntry } from "./work-tree.js";

const FROM_CACHE: ProcessResult = { exit: 0, timedOut: false, output: "", ms: 0 };

/** Records the setups whose last result could not be shared: it was `bound` to one checkout, or `uncached`. */
const unshared = new Map<string, "bound" | "uncached">();

/** Prepares the checkout, and resolves to the result of `setup` if the job has one. */
export async function prepareCheckout(
  checkout: Checkout,
  job: JobBase,
  commit: string,
  launchOptions: LaunchOptions,
): Promise<ProcessResult | undefined> {
  await learnSecrets(job.settings, checkout.repository.root);
  const reset = async (): Promise<void> => {
    await checkout.reset(commit);
    await placeExtras(checkout, job.settings);
  };
  if (job.setup === undefined) return reset().then(() => undefined);

  const [cache, outputs] = [new SetupCache(checkout), new SetupOutputs(checkout)];
  await outputs.moveAside();
  await reset();
  const [recipe, entries] = [computeCacheKey(checkout, job), await checkout.listEntries()];
  const kind = `${recipe} ${hashSetupInputs(entries, { read: [], listed: [] })}`;
  let cached = cache.find(recipe, entries);
  const endTurn = cached || unshared.has(kind) ? undefined : await takeSetupTurn(checkout, kind, launchOptions);
  try {
    cached ??= cache.find(recipe, entries);
    if (cached) {
      // The check before a run starts must see the command itself succeed.
      const restored =
        job.id > 0 &&
        (await outputs.restore(cached).then(
          () => true,
          () => false,
        ));
      if (restored) return await outputs.discard().then(() => FROM_CACHE);
      // What failed may be this checkout's own files, so an executor leaves an auditor's copy alone.
      if (cached.role === checkout.role) await removeCached(cached);
      await reset();
    }

    await outputs.discard();
    if (unshared.get(kind) === "uncached") return await runSetup(job, launchOptions);
    const { result, record } = await runObservedSetup(checkout, job, launchOptions, entries);
    // A cache that cannot be written, as on a full disk, costs only time.
    const added =
      record && (await cache.add({ ...record, run: job.run, recipe }, launchOptions.cwd).catch(() => undefined));
    if (added) outputs.note({ outputs: record.outputs, stamps: added.stamps });
    if (result?.exit === 0 && (!added || added.isBound)) unshared.set(kind, added ? "bound" : "uncached");
    return result;
  } finally {
    endTurn?.();
  }
}

/**
 * Computes the part of the cache key that is independent of the commit. It includes the run, because what a command
 * takes from the network or the machine cannot be observed.
 */
function computeCacheKey({ repository }: Checkout, { run, setup, settings }: JobBase): string {
  const copied = settings.copy?.map((name) => computeFingerprint(resolveLinks(path.join(repository.root, name)) ?? ""));
  return computeSha256(
    JSON.stringify([run, setup, isSandboxed(settings) && repository.root, settings.link, copied, process.env.PATH]),
  );
}

async function listMadeOrChanged(checkout: Checkout): Promise<string[]> {
  const made = await checkout.git.run(["ls-files", "-z", "--others", "--directory"]);
  return [...made.split("\0").flatMap((name) => name.replace(/\/$/, "") || []), ...(await listModified(checkout))];
}

/** Runs `setup`. Also records what it read and made, if a copy of its outputs can replace running it again. */
async function runObservedSetup(
  checkout: Checkout,
  job: JobBase,
  launchOptions: LaunchOptions,
  entries: readonly TreeEntry[],
): Promise<{ result?: ProcessResult; record?: Pick<SetupRecord, "inputs" | "digest" | "outputs"> }> {
  const resolveInTree = (name: string): string => path.join(checkout.tree, name);
  const fingerprintSubmodules = (): string =>
    [...checkout.submodules.keys()].map((name) => computeFingerprint(resolveInTree(name))).join();
  const extras = listExtras(job.settings).length > 0 ? await listMadeOrChanged(checkout) : [];
  const before = new Map(extras.map((name) => [name, computeFingerprint(resolveInTree(name))]));
  const submodules = fingerprintSubmodules();
  const used = watchReads(checkout, entries);
  const result = await runSetup(job, launchOptions);
  if (result?.exit !== 0 || result.timedOut) return { result };

  const seen = used?.();
  // Watching changed the files' times, and git would take them all for modified.
  await checkout.git.tryRun(["update-index", "-q", "--refresh"]);
  const outputs = (await listMadeOrChanged(checkout)).filter(
    (name) => !before.has(name) || before.get(name) !== computeFingerprint(resolveInTree(name)),
  );
  // A setup that leaves no files here has its effect elsewhere, such as starting a database, so it cannot be cached.
  const whole =
    outputs.length > 0 &&
    outputs.every((name) => lstatIfThere(resolveInTree(name))) &&
    submodules === fingerprintSubmodules();
  if (!whole) return { result };
  const { read, listed } = seen ?? assumeInputs(job.setup ?? "", outputs);
  const sought = listSoughtFiles(checkout.tree, job.setup ?? "", read, entries);
  // A commit that has files of its own where the outputs go needs a setup of its own.
  const inputs = { read: [...read, ...outputs, ...sought], listed };
  return { result, record: { inputs, digest: hashSetupInputs(entries, inputs), outputs } };
}
