import { BadInput, messageOf } from "../../../src/base/errors.js";
import type { Policy } from "../../../src/policies/policy.js";
import { policyReplayText } from "../../../src/projections/policy-replay.js";
import type { Transition } from "../../../src/state/transition.js";
import type { Git } from "../../git/git.js";
import { replayPolicy } from "../../operations/replay-policy.js";
import { loadPolicy } from "../../policies/load.js";
import { printResult } from "../output.js";
import type { RunRecord } from "../record.js";

export async function tryPolicy(
  options: { json?: boolean },
  written: string,
  record: RunRecord,
  transitions: Iterable<Transition>,
): Promise<void> {
  let policy: Policy;
  try {
    ({ policy } = await loadPolicy(process.cwd(), written));
  } catch (error) {
    throw new BadInput(`The policy ${written} does not load: ${messageOf(error)}.`);
  }
  let git: Promise<Git> | undefined;
  const replay = await replayPolicy(policy, transitions, () => (git ??= record.commits()));
  printResult(
    options,
    () => replay,
    () => policyReplayText(replay),
  );
}
