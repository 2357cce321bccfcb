export type Variables = Readonly<Record<string, string | undefined>>;

/** Where an agent program keeps its login, and how a user makes one. */
export interface AgentLogin {
  /** The files and folders that hold it, the main folder first. The program may write them, and no other may read them. */
  paths(env: Variables, home: string): string[];
  /** The file in one of those folders whose presence shows that the user has logged in. */
  file: string;
  /** The command that logs in. */
  command: string;
  /** The variables that can take the place of a login. `doctor` suggests the first. */
  keyVariables: readonly string[];
  /** The files, relative to the home folder, that the rule `secrets` keeps commands from reading. */
  secretFiles: readonly string[];
}

/** The facts about one kind of agent. The code that drives it is its harness, in services/harnesses. */
export interface AgentSpec<Name extends string = string> {
  /** The value of `harness` in the config. Unless it needs a command, this is also the name of its program. */
  name: Name;
  /** Whether the config must say which program to run. */
  needsCommand: boolean;
  /** Whether each of its tool calls is audited before it runs. An agent without that cannot propose either. */
  auditsCalls: boolean;
  /** The units of a budget that it reports. */
  reports: readonly ("usd" | "tokens")[];
  /** Whether a phase in which it reports no usage cost nothing. Otherwise the cost of such a phase is unknown. */
  freeUnlessReported?: boolean;
  /** Whether its model sees the text that comes with an allowed call. Most programs show only the reason for a denial. */
  readsApprovals?: boolean;
  /** The package that installs its program. */
  npmPackage?: string;
  login?: AgentLogin;
  /** Its own name for AGENTS.md. Every agent's brief includes the files of this name. */
  instructionFile?: string;
  /** Its own folder in a repository or at home, where instructions, `rules/` and `skills/` are looked for on behalf of every agent. */
  ownFolder?: string;
}

/** Keeps the name as a literal type, so that the compiler can demand a harness for it. */
export function defineAgent<Name extends string>(spec: AgentSpec<Name>): AgentSpec<Name> {
  return spec;
}

/** The keys of the common model providers, for programs that can use any of them. */
export const PROVIDER_KEYS = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY"];
