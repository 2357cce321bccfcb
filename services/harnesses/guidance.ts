// Gathers what a team and a user have told an agent program. It is read before the attempt's work is put into the
// checkout, so that an executor can neither lift a restriction nor write instructions for its reviewer.
import path from "node:path";
import { findAgentSpec } from "../../src/agents/index.js";
import type { Facts } from "../../src/briefs/facts.js";
import { findAgent } from "../../src/model/settings.js";
import type { PhaseJob } from "../../src/protocol/messages.js";
import type { Checkout } from "../checkouts/checkout.js";
import { listLoginPaths } from "../sandbox/logins.js";
import { buildAgentEnvironment } from "../secrets/load.js";
import { isAttemptPhase } from "./harness.js";
import { readInstructions, readPersonalInstructions } from "./instructions.js";
import { type SettingsFile, collectTexts, readSettingsFiles } from "./settings-files.js";

export interface Guidance extends Pick<Facts, "instructions" | "more_instructions"> {
  settings: SettingsFile[];
}

export async function readGuidance(checkout: Checkout, job: PhaseJob): Promise<Guidance> {
  const name = job.task.agent ?? "";
  const spec = findAgentSpec(findAgent(job.settings, name)?.harness);
  const [variables, entries] = await Promise.all([
    buildAgentEnvironment(job.settings, name, job.account),
    checkout.listEntries(),
  ]);
  const tracked = entries.map((entry) => entry.path);
  const { root } = checkout.repository;
  const settings = readSettingsFiles(spec?.settings, { variables, root, tracked, base: checkout.tree });
  const named = collectTexts(settings, spec?.settings?.instructionsKey ?? "");
  const own = [...(spec?.instructions?.inRepository ?? []), ...named];
  const { instructions = [], more_instructions } = readInstructions(checkout.tree, tracked, job, own);

  // An executor can write its program's own folder, so a second agent gets nothing from there.
  const [home] = spec && isAttemptPhase(job.phase) ? listLoginPaths(spec.name, variables) : [];
  const personal = [
    ...(home === undefined ? [] : (spec?.instructions?.atHome ?? []).map((one) => path.join(home, one))),
    ...(spec?.instructions?.local ?? []).map((one) => path.join(root, one)),
  ];
  return {
    settings,
    instructions: [...readPersonalInstructions(personal, [root, ...(job.settings.hidden ?? [])], job), ...instructions],
    more_instructions,
  };
}
