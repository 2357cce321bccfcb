// Reads the config and the policies that judge an audit.
import path from "node:path";
import { CONFIG_NAMES, type Config } from "../../../src/config/schema.js";
import { Problems } from "../../../src/documents/problems.js";
import type { Rulebook, Settings } from "../../../src/model/settings.js";
import { DEFAULT_TIMEOUT } from "../../../src/model/task.js";
import { withCleanCheckout } from "../../auditor/gates.js";
import { SetupOutputs } from "../../checkouts/setup-outputs.js";
import { type LoadedConfig, createEmptyConfig, loadConfig } from "../../config/config-file.js";
import type { Commit } from "../../git/objects.js";
import { gatherExtras } from "../../inputs/extras.js";
import { requireNoErrors } from "../../inputs/inputs.js";
import { detectCommandsAt } from "../../inputs/project-commands.js";
import { makeReady } from "../../inputs/readiness.js";
import { loadRulebook } from "../../inputs/rulebook.js";
import { deriveSettings } from "../../inputs/settings.js";
import type { Workspace } from "../../worker/workspace.js";

const NO_RULES: Rulebook = { policies: [], rules: {}, always_allow: [], guarded: CONFIG_NAMES };

export interface AuditConfig {
  config: Config;
  settings: Settings;
  /** What the audit goes on without. */
  notes: string[];
}

async function loadValidConfig(folder: string, chosen?: string): Promise<LoadedConfig> {
  const loaded = await loadConfig(folder, chosen);
  requireNoErrors(loaded.problems);
  return loaded;
}

/** Loads the config's policies, and stores them where the auditor reads them. */
async function storeRulebook({ blobs }: Workspace, loaded: LoadedConfig, root: string): Promise<Rulebook> {
  const { rulebook, bundles, problems } = await loadRulebook(loaded, root, "");
  requireNoErrors(problems);
  for (const bundle of bundles) await blobs.put(bundle);
  return rulebook;
}

/** An entry that cannot be used is left out, because a clone in CI has none of the user's untracked files. */
async function gatherUsableExtras(
  loaded: LoadedConfig,
  root: string,
): Promise<{ extras: Pick<Settings, "copy" | "link">; notes: string[] }> {
  const { extras, problems } = await gatherExtras(loaded, root);
  return {
    extras,
    notes: problems.map(({ message }) => `The audit goes on without one entry of the config: ${message}`),
  };
}

/** Reads the config that the user named, and its policies, as they are on disk. */
export async function loadChosenConfig(
  workspace: Workspace,
  file: string,
  say: (line: string) => void,
): Promise<AuditConfig> {
  const { root } = workspace.repository;
  const loaded = await loadValidConfig(root, file);
  const rulebook = await storeRulebook(workspace, loaded, root);
  const { extras, notes } = await gatherUsableExtras(loaded, root);
  const settings = { ...deriveSettings(loaded, {}, rulebook), ...extras };
  return { config: loaded.config, settings: { ...settings, unsandboxed: await makeReady(settings, root, say) }, notes };
}

/** Lends a folder with a commit's files. What a setup left in that checkout is kept for the gate, which comes next. */
async function withFiles<T>(workspace: Workspace, commit: Commit, use: (folder: string) => Promise<T>): Promise<T> {
  const lease = await workspace.checkouts.lease("auditor");
  const outputs = new SetupOutputs(lease.checkout);
  try {
    await outputs.moveAside();
    await lease.checkout.reset(commit.id);
    return await use(lease.checkout.tree);
  } finally {
    outputs.putBack();
    lease.release();
  }
}

/** Reads the config and the policies as a commit has them, so that a change cannot alter the rules that judge it. */
export async function loadBaseConfig(
  workspace: Workspace,
  commit: Commit,
  request: { run: string; base: string; setup?: string },
  signal: AbortSignal,
  say: (line: string) => void,
): Promise<AuditConfig> {
  const { root, git } = workspace.repository;
  /** Paths in the config to files outside git are relative to the user's checkout. */
  const buildSettings = (loaded: LoadedConfig, rulebook: Rulebook): Settings =>
    deriveSettings({ ...loaded, file: undefined, folder: root }, {}, rulebook);
  const blameBase = (error: unknown): never => {
    if (!(error instanceof Problems)) throw error;
    throw new Problems(error.problems.map((one) => ({ ...one, file: `${request.base}:${path.basename(one.file)}` })));
  };

  const none = createEmptyConfig(root);
  const present = (await git.run(["ls-tree", "--name-only", commit.id, "--", ...CONFIG_NAMES])) !== "";
  // Only a policy that does not load without the setup needs a second checkout.
  const readBoth = async (folder: string): Promise<{ loaded: LoadedConfig; rulebook?: Rulebook }> => {
    const loaded = await loadValidConfig(folder);
    const rulebook = await storeRulebook(workspace, loaded, folder).catch((error: unknown) => {
      if (error instanceof Problems && loaded.config.policies?.length) return undefined;
      throw error;
    });
    return { loaded, rulebook };
  };
  const { loaded, rulebook: early } = present
    ? await withFiles(workspace, commit, readBoth).catch(blameBase)
    : { loaded: none, rulebook: NO_RULES };
  const { config } = loaded;
  const { extras, notes } = await gatherUsableExtras({ ...loaded, folder: root }, root);
  const plain = { ...buildSettings(loaded, NO_RULES), ...extras };
  const unsandboxed = await makeReady(plain, root, say);
  if (early) return { config, settings: { ...plain, rulebook: early, unsandboxed }, notes };

  // A policy may be a package, or import one, so the base is set up for it. The run's gates share that setup.
  const setup =
    request.setup ?? config.setup ?? (config.link?.length ? undefined : (await detectCommandsAt(git, commit.id)).setup);
  const job = { run: request.run, id: 1, slot: 0, settings: { ...plain, unsandboxed }, setup };
  const rulebook = await withCleanCheckout(
    { workspace, job, timeout: DEFAULT_TIMEOUT, signal },
    commit,
    async ({ checkout: { tree } }) => storeRulebook(workspace, await loadValidConfig(tree), tree),
  ).catch(blameBase);
  return { config, settings: { ...plain, rulebook, unsandboxed }, notes };
}
