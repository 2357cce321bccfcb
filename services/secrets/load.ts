// Finds the values of a run's secrets, which its log never holds: in the environment, the config and the copied files.
import fs from "node:fs";
import path from "node:path";
import util from "node:util";
import { CannotGoOn } from "../../src/base/errors.js";
import { listEnvironments } from "../../src/config/agents.js";
import type { Config } from "../../src/config/schema.js";
import { type Settings, findAgent } from "../../src/model/settings.js";
import { buildMask } from "../../src/secrets/masker.js";
import { findSecrets, isKeyName } from "../../src/secrets/recognize.js";
import { loadTokenFinder } from "../../src/secrets/tokens.js";
import { loadConfig } from "../config/config-file.js";
import { knownSecrets, mask } from "./known.js";

type Variables = Record<string, string>;
const LARGEST_ENV_FILE = 1 << 20;

/** Caches each config that was read, until its file changes. */
const configs = new Map<string, { changed: number; config: Promise<Config> }>();

export function learnFromConfig(config: Config): void {
  for (const variables of [process.env, ...listEnvironments(config)])
    knownSecrets.add(findSecrets(variables, config.secrets));
}

/** An agent's `env` as a run may store it. Call `learnFromConfig` first. */
export function withoutKeys(variables: Variables): Variables {
  const isKey = (name: string, value: string): boolean =>
    mask(value) !== value || (isKeyName(name) && value.length >= 8);
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, isKey(name, value) ? buildMask(name) : value]),
  );
}

const listWithheld = (variables: Variables): string[] =>
  Object.keys(variables).filter((name) => variables[name] === buildMask(name));

/** The config as it is now, if the run needs keys from it and this machine has it. */
async function loadConfigWithKeys(settings: Settings): Promise<Config> {
  const { file } = settings;
  if (file === undefined || listEnvironments(settings).flatMap(listWithheld).length === 0) return {};
  const changed = fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs;
  let entry = configs.get(file);
  if (changed !== undefined && entry?.changed !== changed) {
    const earlier = entry?.config ?? {};
    const read = async (): Promise<Config> => {
      const loaded = await loadConfig(path.dirname(file), file).catch(() => undefined);
      // A config that is being edited must not stop a live run.
      if (!loaded || loaded.problems.length > 0) return earlier;
      learnFromConfig({ ...loaded.config, secrets: settings.secrets });
      return loaded.config;
    };
    configs.set(file, (entry = { changed, config: read() }));
  }
  return (await entry?.config) ?? {};
}

/** Call before anything of the run is started or saved. `source` is the folder that `copy` and `link` read from. */
export async function learnSecrets(settings: Settings, source: string): Promise<void> {
  const { secrets, copy = [], link = [] } = settings;
  knownSecrets.findTokens ??= await loadTokenFinder();
  if (secrets) knownSecrets.add(findSecrets(process.env, secrets));
  for (const name of [...copy, ...link].filter((one) => /(^|\/)\.env|\.env$|\.vars$/.test(one))) {
    const file = path.join(source, name);
    const stat = fs.statSync(file, { throwIfNoEntry: false });
    if (stat?.isFile() && stat.size <= LARGEST_ENV_FILE)
      knownSecrets.add(findSecrets(util.parseEnv(fs.readFileSync(file, "utf8")), secrets));
  }
  await loadConfigWithKeys(settings);
}

/** The names under `secrets` that nothing gives a value. */
export function listUnsetSecrets(settings: Settings): string[] {
  const given = [process.env, ...listEnvironments(settings)];
  return (settings.secrets ?? []).filter((name) => !given.some((variables) => variables[name]));
}

/** The variables of an agent and its account, with the keys that the log does not hold put back. */
export async function buildAgentEnvironment(settings: Settings, agent: string, account?: string): Promise<Variables> {
  const collectVariables = (entry?: NonNullable<Config["agents"]>[string]): Variables => ({
    ...entry?.env,
    ...entry?.accounts?.find(({ name }) => name === account)?.env,
  });
  const variables = collectVariables(findAgent(settings, agent));
  const written = collectVariables((await loadConfigWithKeys(settings)).agents?.[agent]);
  for (const name of listWithheld(variables)) {
    const value = written[name] ?? process.env[name];
    if (value === undefined) {
      throw new CannotGoOn(
        `The agent ${agent} needs ${name}, which a run never stores, and ${settings.file ?? "the config"} does not have it here. Put it back there, or set it in the environment.`,
      );
    }
    knownSecrets.add(findSecrets({ [name]: value }, settings.secrets));
    variables[name] = value;
  }
  return variables;
}
