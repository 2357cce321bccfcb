// Where agent programs keep their logins. Each may write its own, and no other process may read it.
import os from "node:os";
import path from "node:path";

type Variables = Readonly<Record<string, string | undefined>>;

const LOGINS: Record<string, (env: Variables, home: string) => string[]> = {
  claude: (env, home) =>
    env.CLAUDE_CONFIG_DIR ? [env.CLAUDE_CONFIG_DIR] : [`${home}/.claude`, `${home}/.claude.json`],
  codex: (env, home) => [env.CODEX_HOME ?? `${home}/.codex`],
  gemini: (env, home) => [`${env.GEMINI_CLI_HOME ?? home}/.gemini`],
  opencode: (env, home) => [
    `${env.XDG_DATA_HOME ?? `${home}/.local/share`}/opencode`,
    `${env.XDG_STATE_HOME ?? `${home}/.local/state`}/opencode`,
    `${env.XDG_CONFIG_HOME ?? `${home}/.config`}/opencode`,
  ],
  pi: (env, home) => [env.PI_CODING_AGENT_DIR ?? `${home}/.pi/agent`],
};

/** One harness's login files and folders. `env` is what its agent and account add to the environment. */
export function loginPaths(harness: string, env: Variables = {}): string[] {
  const all = { ...process.env, ...env };
  return (LOGINS[harness]?.(all, all.HOME ?? os.homedir()) ?? []).filter((file) => path.isAbsolute(file));
}

/** The logins of every harness, at their usual places and at those that these variables name. */
export function everyLoginPath(environments: readonly Variables[]): string[] {
  const usual = Object.values(LOGINS).flatMap((paths) => paths({}, os.homedir()));
  const named = [{}, ...environments].flatMap((env) => Object.keys(LOGINS).flatMap((name) => loginPaths(name, env)));
  return [...new Set([...usual, ...named])];
}
