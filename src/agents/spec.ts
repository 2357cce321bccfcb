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
  /** The settings that can take the place of a login. */
  keySettings?: readonly string[];
  /** The files, relative to the home folder, that the rule `secrets` keeps commands from reading. */
  secretFiles: readonly string[];
}

/** Where an agent program keeps its settings, and which of them take effect. A file's name may be a glob. */
export interface AgentSettings {
  personalFiles(env: Variables, home: string): string[];
  repositoryFiles: readonly string[];
  /** The files in a repository that are the user's own, unless git tracks them. */
  localFiles?: readonly string[];
  /** The dotted keys that restrict or instruct the agent. They hold in any of the files. */
  restrictingKeys: readonly string[];
  /** The keys that hold only in the user's own files. It is `all` if the program itself loads those files. */
  personalKeys: readonly string[] | "all";
  /** The key that lists more files of instructions. */
  instructionsKey?: string;
}

/** The folders at home where clouds' tools keep their logins. A sandbox hides them from an agent that uses no cloud. */
export const CLOUD_FOLDERS = { aws: ".aws", google: ".config/gcloud", azure: ".azure" };
export type Cloud = keyof typeof CLOUD_FOLDERS;

/** Lists the clouds that a model is served from, for programs that put the provider's name before the model's. */
export function listCloudsOfModel(model: unknown): Cloud[] {
  const [provider = ""] = typeof model === "string" ? model.split("/") : [];
  return provider.includes("bedrock") ? ["aws"] : provider.includes("vertex") ? ["google"] : [];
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
  settings?: AgentSettings;
  /** The instructions that only this agent gets. `atHome` is relative to its login folder, and `local` is untracked. */
  instructions?: Partial<Record<"atHome" | "inRepository" | "local", readonly string[]>>;
  /** Whether it has no tool for reading, so that a command which only reads is audited as a read in every phase. */
  readsWithCommands?: boolean;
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
