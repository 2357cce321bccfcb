// Stores a turn's base when the person has uncommitted work.
import { deniesKeys } from "../../../src/model/settings.js";
import { commitWorkingTree } from "../../checkouts/working-tree.js";
import { createEmptyConfig, loadConfig } from "../../config/config-file.js";
import type { Repository } from "../../git/repository.js";
import { gatherExtras } from "../../inputs/extras.js";
import { deriveSettings } from "../../inputs/settings.js";
import { learnSecrets } from "../../secrets/load.js";

const NO_RULES = { policies: [], rules: {}, always_allow: [], guarded: [] };

/** The config is read only for its secrets (I12). If it is broken, the audit of the turn says so. */
export async function commitBase(repository: Repository): Promise<string> {
  const { root } = repository;
  const loaded = await loadConfig(root).catch(() => createEmptyConfig(root));
  const { extras } = await gatherExtras(loaded, root);
  await learnSecrets({ ...deriveSettings(loaded, {}, NO_RULES), ...extras }, root);
  return (await commitWorkingTree(repository, deniesKeys({ rules: loaded.config.rules ?? {} }))).id;
}
