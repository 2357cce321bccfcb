// Turns a config into the settings that a run stores.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { resolveModelIds } from "../../src/config/agents.js";
import type { Flags } from "../../src/model/flags.js";
import type { Agent, Rulebook, Settings } from "../../src/model/settings.js";
import type { LoadedConfig } from "../config/config-file.js";
import { learnFromConfig, withoutKeys } from "../secrets/load.js";

const DEFAULT_CONCURRENCY = 4;

export function resolveConfigPath(folder: string, written: string): string {
  return path.resolve(folder, written.replace(/^~(?=\/|$)/, os.homedir()));
}

/** An agent starts in its checkout, so the words of its command that are paths from the config are made absolute. */
function resolveCommandPaths(folder: string, command: readonly string[]): string[] {
  return command.map((word, index) => {
    const script = index === 1 && /\.(\w?[jt]s|py|sh|rb)$/.test(word) && fs.existsSync(path.resolve(folder, word));
    return script || /^(\.\.?|~)\//.test(word) || (index === 0 && word.includes("/"))
      ? resolveConfigPath(folder, word)
      : word;
  });
}

export function deriveSettings({ config, file, folder }: LoadedConfig, flags: Flags, rulebook: Rulebook): Settings {
  learnFromConfig(config);
  const agents = Object.entries(config.agents ?? {}).map(([name, written]): [string, Agent] => {
    const { harness = name as Agent["harness"], command = [harness], env = {}, accounts = [] } = written;
    return [
      name,
      {
        harness,
        command: resolveCommandPaths(folder, command),
        model: resolveModelIds(written.model, config),
        env: withoutKeys(env),
        accounts: accounts.map((account) => ({ ...account, env: withoutKeys(account.env ?? {}) })),
      },
    ];
  });
  return {
    file,
    agents: Object.fromEntries(agents),
    concurrency: flags.concurrency ?? config.concurrency ?? DEFAULT_CONCURRENCY,
    gate_concurrency: config.gate_concurrency,
    rulebook,
    mutation_budget: config.mutation_budget,
    reviewer: config.reviewer,
    challenger: config.challenger,
    language: config.language,
    budget: config.budget,

    involve: config.involve,
    notify: config.notify,

    sandbox: config.sandbox ?? "auto",
    gate_network: config.gate_network,
    writable: (config.writable ?? []).map((written) => resolveConfigPath(folder, written)),
    hidden: file === undefined ? [] : [file],
    secrets: config.secrets,
  };
}
