// Checks that this machine can give a run what its settings promise, before any process starts.
import fs from "node:fs";
import { BadInput } from "../../src/base/errors.js";
import type { Settings } from "../../src/model/settings.js";
import { findSandboxObstacle, formatFallbackWarning } from "../sandbox/availability.js";
import { knownSecrets } from "../secrets/known.js";
import { learnSecrets, listUnsetSecrets } from "../secrets/load.js";

const said = new Set<string>();

/** Warns once of each thing that is missing. Resolves to the reason why there is no sandbox, if one was asked for. */
export async function makeReady(
  settings: Settings,
  root: string,
  say: (line: string) => void,
): Promise<string | undefined> {
  const obstacle = findSandboxObstacle(settings);
  const unset = listUnsetSecrets(settings).map((name) => `warning: ${name} is listed under secrets, but is not set.`);
  for (const warning of [...(obstacle ? [formatFallbackWarning(obstacle)] : []), ...unset]) {
    if (!said.has(warning)) say(warning);
    said.add(warning);
  }
  // The folder is created here, because nothing inside the sandbox could create it.
  for (const folder of settings.writable) if (!fs.existsSync(folder)) fs.mkdirSync(folder, { recursive: true });
  await learnSecrets(settings, root);
  return obstacle?.cause;
}

/** A run stores its plan, its config and its policies as they are, so they must hold no secret's value (I12). */
export function refuseSecretsIn(inputs: Record<string, unknown>): void {
  for (const [what, input] of knownSecrets.empty ? [] : Object.entries(inputs)) {
    const [found] = knownSecrets.find(JSON.stringify(input));
    if (!found) continue;
    throw new BadInput(
      `${what} holds the value of ${found.name}, and a run would store it. Read it from $${found.name} there, and list that name under \`secrets\` in the config.`,
    );
  }
}
