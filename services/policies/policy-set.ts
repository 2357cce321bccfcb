// Loads a run's policies. The built-in ones run in this process, and the user's run in processes of their own.
import path from "node:path";
import { CannotGoOn, describeError } from "../../src/base/errors.js";
import type { Rulebook } from "../../src/model/settings.js";
import { listBuiltInPolicies } from "../../src/policies/index.js";
import type { PolicySet } from "../../src/policies/judge.js";
import type { Policy } from "../../src/policies/policy.js";
import type { Workspace } from "../worker/workspace.js";
import { bundlePolicy } from "./bundle.js";
import { loadStoredPolicy } from "./isolated.js";

/** Loads the built-in policies and the run's own. A policy that no longer loads objects to everything (I5). */
export async function loadPolicySet(rulebook: Rulebook, { blobs }: Pick<Workspace, "blobs">): Promise<PolicySet> {
  const loaded = rulebook.policies.filter(({ name }) => rulebook.rules[name] !== "off");
  const own = loaded.map(({ name, file, blob }) =>
    loadStoredPolicy(blob ?? file, async () =>
      blob === undefined ? (await bundlePolicy(path.dirname(file), file)).code : (await blobs.get(blob)).toString(),
    ).catch((error: unknown): Policy => {
      // A missing blob is no fault of the task, so it must not use up an attempt.
      if (error instanceof CannotGoOn) throw error;
      const fail = (): never => {
        throw new Error(`${path.basename(file)} does not load: ${describeError(error)}`);
      };
      return { name, proposal: fail, action: fail, result: fail };
    }),
  );
  return { policies: [...listBuiltInPolicies(), ...(await Promise.all(own))], rulebook };
}
