// Checks all that a run needs of this machine, and changes nothing.
import { describeError } from "../../src/base/errors.js";
import { Problems, selectErrors } from "../../src/documents/problems.js";
import type { Settings } from "../../src/model/settings.js";
import { MissingServer, findServer } from "../cluster/server-program.js";
import { loadConfig } from "../config/config-file.js";
import { toDisplayName } from "../config/user-files.js";
import { type Repository, findRepository } from "../git/repository.js";
import { gatherExtras } from "../inputs/extras.js";
import { deriveSettings } from "../inputs/settings.js";
import { listLiveOrchestrators } from "../nats/cluster-files.js";
import { detectSandbox } from "../sandbox/availability.js";
import { maskDeep } from "../secrets/known.js";
import { listUnsetSecrets } from "../secrets/load.js";
import { NEWER_BASH, findBash } from "../system/bash.js";
import { type OperationOptions, resolveOption } from "./options.js";
import { checkAgents } from "./upkeep/check-agents.js";
import { checkDisks, checkGit, checkRepository } from "./upkeep/check-git.js";
import { type DoctorCheck, passCheck, readVersion } from "./upkeep/check.js";

export async function checkSetup({
  cwd,
  config,
}: OperationOptions & { config?: string }): Promise<{ ok: boolean; checks: DoctorCheck[] }> {
  const checks = maskDeep(await runChecks(cwd, resolveOption(cwd, config)));
  return { ok: checks.every(({ status }) => status !== "problem"), checks };
}

async function runChecks(cwd: string, configFile?: string): Promise<DoctorCheck[]> {
  const git = await checkGit(cwd);
  const checks = [git];
  const bash = findBash();
  if (bash?.isOld)
    checks.push({
      name: "bash",
      status: "warning",
      message: `${bash.file} goes on after a failing [[ ]] or (( )), so a command that relies on one is refused.`,
      cure: `Install ${NEWER_BASH}`,
    });
  if (!bash)
    checks.push({
      name: "bash",
      status: "problem",
      message: "There is no bash on the PATH.",
      cure: "Install it: every command runs in it.",
    });
  let repository: Repository | undefined;
  try {
    repository = git.status === "ok" ? await findRepository(cwd) : undefined;
    if (repository) checks.push(...(await checkRepository(repository)));
    else if (git.status === "ok")
      checks.push({
        name: "repository",
        status: "warning",
        message: "This folder is in none.",
        cure: "Run this inside yours, or name it with -C DIR.",
      });
  } catch (error) {
    checks.push({ name: "repository", status: "problem", message: describeError(error), cure: "Do as git says." });
  }
  const { settings, checks: ofConfig } = await checkConfig(repository?.root ?? cwd, configFile);
  return [
    ...checks,
    ...checkDisks(repository),
    checkSandbox(settings?.sandbox ?? "auto"),
    await checkServer(repository),
    ...ofConfig,
  ];
}

async function checkConfig(root: string, chosen?: string): Promise<{ settings?: Settings; checks: DoctorCheck[] }> {
  try {
    const loaded = await loadConfig(root, chosen);
    const errors = selectErrors([...loaded.problems, ...(await gatherExtras(loaded, root)).problems]);
    if (errors.length > 0) throw new Problems(errors);
    const settings = deriveSettings(loaded, {}, { policies: [], rules: {}, always_allow: [], guarded: [] });
    const unset = listUnsetSecrets(settings).map((name): DoctorCheck => ({
      name: "secrets",
      status: "warning",
      message: `${name} is not set.`,
      cure: "Set it, or take it out of `secrets`.",
    }));
    const found = loaded.file === undefined ? [] : [passCheck("config", toDisplayName(loaded.file))];
    return { settings, checks: [...found, ...unset, ...(await checkAgents(loaded.config, settings, root))] };
  } catch (error) {
    const cure = "Mend the config, then run this again: its agents were not checked.";
    return { checks: [{ name: "config", status: "problem", message: describeError(error), cure }] };
  }
}

function checkSandbox(wanted: Settings["sandbox"]): DoctorCheck {
  const name = "sandbox";
  if (wanted === "off")
    return {
      name,
      status: "warning",
      message: "The config turns it off.",
      cure: "Remove `sandbox: off` to bound what agents and gates can write.",
    };
  const { program, obstacle } = detectSandbox();
  if (!obstacle) return passCheck(name, `${program} works.`);
  const status = wanted === "required" ? "problem" : "warning";
  return { name, status, message: `There is none, because ${obstacle.cause}.`, cure: obstacle.cure };
}

async function checkServer(repository?: Repository): Promise<DoctorCheck> {
  const name = "nats-server";
  let file: string;
  try {
    file = findServer();
  } catch (error) {
    return {
      name,
      status: "warning",
      message: "It was not found. Only a cluster needs it.",
      cure: error instanceof MissingServer ? error.advice : describeError(error),
    };
  }
  const { works, text } = await readVersion([file]);
  const [major = 0, minor = 0] = (/\d+\.\d+/.exec(text)?.[0] ?? "").split(".").map(Number);
  if (!works || major * 1000 + minor < 2009)
    return {
      name,
      status: "warning",
      message: `${file} says: ${text}`,
      cure: "A cluster needs nats-server 2.9 or later. Install that.",
    };
  const up = repository && listLiveOrchestrators(repository.gitDir).length > 0;
  return passCheck(name, `${text}${up ? "; this repository's cluster is up" : ""}`);
}
