// Reads the config and the policies as a commit has them, so that a change cannot alter the rules that judge it.
import path from "node:path";
import { CONFIG_NAMES, type Config } from "../../../src/config/schema.js";
import { Problems } from "../../../src/documents/problems.js";
import type { Rulebook, Settings } from "../../../src/model/settings.js";
import { DEFAULT_TIMEOUT } from "../../../src/model/task.js";
import { withCleanCheckout } from "../../auditor/gates.js";
import { type LoadedConfig, createEmptyConfig, loadConfig } from "../../config/config-file.js";
import type { Commit } from "../../git/objects.js";
import { gatherExtras } from "../../inputs/extras.js";
import { requireNoErrors } from "../../inputs/inputs.js";
import { makeReady } from "../../inputs/readiness.js";
import { loadRulebook } from "../../inputs/rulebook.js";
import { deriveSettings } from "../../inputs/settings.js";
import type { Workspace } from "../../worker/workspace.js";

const NO_RULES: Rulebook = { policies: [], rules: {}, always_allow: [], guarded: CONFIG_NAMES };

export async function loadBaseConfig(
  workspace: Workspace,
  commit: Commit,
  request: { base: string; setup?: string },
  signal: AbortSignal,
  say: (line: string) => void,
): Promise<{ config: Config; settings: Settings }> {
  const { root, git } = workspace.repository;
  /** Paths in the config to files outside git are relative to the user's checkout. */
  const buildSettings = (loaded: LoadedConfig, rulebook: Rulebook): Settings =>
    deriveSettings({ ...loaded, file: undefined, folder: root }, {}, rulebook);
  const onBase = <T>(
    settings: Settings,
    setup: string | undefined,
    use: (folder: string) => Promise<T>,
  ): Promise<T> => {
    const job = { run: "audit", id: 0, slot: 0, settings, setup };
    return withCleanCheckout({ workspace, job, timeout: DEFAULT_TIMEOUT, signal }, commit, ({ checkout }) =>
      use(checkout.tree).catch((error: unknown) => {
        if (!(error instanceof Problems)) throw error;
        throw new Problems(
          error.problems.map((one) => ({ ...one, file: `${request.base}:${path.basename(one.file)}` })),
        );
      }),
    );
  };
  const loadValidConfig = async (folder: string): Promise<LoadedConfig> => {
    const loaded = await loadConfig(folder);
    requireNoErrors(loaded.problems);
    return loaded;
  };

  const none = createEmptyConfig(root);
  const present = (await git.run(["ls-tree", "--name-only", commit.id, "--", ...CONFIG_NAMES])) !== "";
  const loaded = present ? await onBase(buildSettings(none, NO_RULES), undefined, loadValidConfig) : none;
  const { config } = loaded;
  // An entry that is missing is left out, because a clone in CI has none of the user's untracked files.
  const { extras } = await gatherExtras({ ...loaded, folder: root }, root);
  const plain = { ...buildSettings(loaded, NO_RULES), ...extras };
  const unsandboxed = await makeReady(plain, root, say);
  if (!present) return { config, settings: { ...plain, unsandboxed } };

  // A policy may be a package, or import one, so the base is set up for it.
  const setup = config.policies?.length ? (request.setup ?? config.setup) : undefined;
  const rulebook = await onBase({ ...plain, unsandboxed }, setup, async (folder) => {
    const { rulebook, bundles, problems } = await loadRulebook(await loadValidConfig(folder), folder, "");
    requireNoErrors(problems);
    for (const bundle of bundles) await workspace.blobs.put(bundle);
    return rulebook;
  });
  return { config, settings: { ...plain, rulebook, unsandboxed } };
}
