// Where agent programs keep their logins. Each may write its own, and no other process may read it.
import os from "node:os";
import path from "node:path";
import { AGENTS, findAgentSpec } from "../../src/agents/index.js";
import type { Variables } from "../../src/agents/spec.js";

/** One harness's login files and folders. `env` is what its agent and account add to the environment. */
export function listLoginPaths(harness: string, env: Variables = {}): string[] {
  const all = { ...process.env, ...env };
  return (findAgentSpec(harness)?.login?.paths(all, all.HOME ?? os.homedir()) ?? []).filter((file) =>
    path.isAbsolute(file),
  );
}

/** Lists the login paths of every harness: the default ones, and those that these variables name. */
export function listAllLoginPaths(environments: readonly Variables[]): string[] {
  const usual = AGENTS.flatMap(({ login }) => login?.paths({}, os.homedir()) ?? []);
  const named = [{}, ...environments].flatMap((env) => AGENTS.flatMap(({ name }) => listLoginPaths(name, env)));
  return [...new Set([...usual, ...named])];
}
