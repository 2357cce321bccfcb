import { computeSha256 } from "../../src/base/hash.js";
import { RULES } from "../../src/policies/index.js";
import type { Policy } from "../../src/policies/policy.js";
import { type PolicyBundle, bundlePolicy } from "./bundle.js";
import { loadStoredPolicy } from "./isolated.js";

/**
 * Loads a policy from the user's files. `blob` names its code once that is stored. Throws an error that says what is
 * wrong with the policy.
 */
export async function loadPolicy(
  folder: string,
  written: string,
  taken: readonly string[] = RULES.map(({ name }) => name),
): Promise<PolicyBundle & { policy: Policy; blob: string }> {
  const bundle = await bundlePolicy(folder, written);
  const blob = computeSha256(bundle.code);
  const policy = await loadStoredPolicy(blob, () => Promise.resolve(bundle.code));
  if (taken.includes(policy.name)) throw new Error(`another rule is called "${policy.name}". Rename it`);
  return { ...bundle, policy, blob };
}
