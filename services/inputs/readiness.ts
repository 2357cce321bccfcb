// Checks that this machine can give a run what its settings promise, before any process starts.
import fs from "node:fs";
import path from "node:path";
import { BadInput, CannotGoOn } from "../../src/base/errors.js";
import type { Settings } from "../../src/model/settings.js";
import { coversUserCheckout } from "../checkouts/sandbox-layout.js";
import { findWayBack } from "../checkouts/ways-back.js";
import { type Obstacle, findSandboxObstacle, formatFallbackWarning } from "../sandbox/availability.js";
import { knownSecrets } from "../secrets/known.js";
import { learnSecrets, listUnsetSecrets } from "../secrets/load.js";

const said = new Set<string>();

function requirePrivateNetwork({ gate_network, sandbox }: Settings, obstacle: Obstacle | undefined): void {
  if (gate_network !== "private") return;
  const other =
    "Or remove gate_network, and keep gates apart with `gate_concurrency: 1` or a port from COUNTERSIGN_SLOT.";
  if (sandbox === "off")
    throw new BadInput(
      `gate_network: private needs the sandbox, but the config has \`sandbox: off\`. Remove that. ${other}`,
    );
  if (obstacle)
    throw new CannotGoOn(`gate_network: private needs the sandbox, but ${obstacle.cause}. ${obstacle.cure} ${other}`);
}

/** The runs whose `copy` and `link` a worker has looked through. That is too slow to repeat for every job. */
const searched = new Set<string>();

function refuseWayBack(settings: Settings, root: string, run?: string): void {
  const subject = JSON.stringify([run, settings.copy, settings.link]);
  if (searched.has(subject) || coversUserCheckout(root, settings)) return;
  const found = findWayBack(root, settings);
  if (!found) {
    if (run !== undefined) searched.add(subject);
    return;
  }
  const { key, entry, file, target } = found;
  throw new BadInput(
    `The config's ${key} names ${entry}, and ${file} points at ${path.join(root, target)}, so a gate would test your files in place of the change. Remove ${entry} from \`${key}\` and make it in \`setup\`. Keeping it needs the sandbox, which puts each checkout at ${root}.`,
  );
}

/** Warns once of each thing that is missing. Resolves to the reason why there is no sandbox, if one was asked for. */
export async function makeReady(
  settings: Settings,
  root: string,
  say: (line: string) => void,
  run?: string,
): Promise<string | undefined> {
  const obstacle = findSandboxObstacle(settings);
  requirePrivateNetwork(settings, obstacle);
  refuseWayBack(settings, root, run);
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
