import { describeError } from "../../src/base/errors.js";
import { suggest } from "../../src/base/text/suggest.js";
import { CONFIG_NAMES } from "../../src/config/schema.js";
import { createProblem } from "../../src/documents/document.js";
import type { Problem } from "../../src/documents/problems.js";
import type { Rulebook } from "../../src/model/settings.js";
import { RULES, isConfigurable } from "../../src/policies/index.js";
import type { LoadedConfig } from "../config/config-file.js";
import { toRootRelative } from "../config/user-files.js";
import { loadPolicy } from "../policies/load.js";

/**
 * Loads the config's policies and checks its `rules`. `plan` is the plan's file. The rulebook names the `bundles` as
 * blobs, so whoever stores it must store them first.
 */
export async function loadRulebook(
  loaded: LoadedConfig,
  root: string,
  plan: string,
): Promise<{ rulebook: Rulebook; bundles: string[]; problems: Problem[] }> {
  const { config, document, folder } = loaded;
  const problems: Problem[] = [];
  const rules = RULES.map(({ name }) => name);
  const policies: Rulebook["policies"] = [];
  const bundles: string[] = [];
  const sources: string[] = [];
  for (const [index, written] of (config.policies ?? []).entries()) {
    try {
      const { policy, file, blob, ...bundle } = await loadPolicy(folder, written, rules);
      rules.push(policy.name);
      policies.push({ name: policy.name, file, blob });
      bundles.push(bundle.code);
      sources.push(...bundle.sources);
    } catch (error) {
      problems.push(
        createProblem(document, ["policies", index], `the policy ${written} does not load: ${describeError(error)}.`),
      );
    }
  }
  for (const [rule, level] of Object.entries(config.rules ?? {})) {
    const addProblem = (message: string): number => problems.push(createProblem(document, ["rules", rule], message));
    if (!rules.includes(rule)) addProblem(`no rule is called "${rule}". ${suggest(rule, rules, rules.length)}`);
    if (!isConfigurable(rule) && level !== "deny")
      addProblem(`the rule "${rule}" cannot be lowered. Remove this line.`);
  }
  const judges = [plan, loaded.file, ...sources].flatMap((file) => (file && toRootRelative(root, file)) || []);
  const guarded = [...new Set([...judges, ...CONFIG_NAMES])];
  return {
    rulebook: { policies, rules: config.rules ?? {}, always_allow: config.always_allow ?? [], guarded },
    bundles,
    problems,
  };
}
