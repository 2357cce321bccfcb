// The facts about the agents that a person can drive by hand with countersign's hook installed.

export interface StopHookSpec {
  /** The name that people know the agent by. */
  title: string;
  /** The settings file, relative to the repository's root. */
  file: string;
  /** The agent's names for the events. */
  events: { prompt: string; stop: string };
  /** The unit of a hook's `timeout`, in milliseconds. */
  timeoutUnitMs: number;
  /** The variable that holds the folder in which the agent was started. */
  projectVariable?: string;
  /** What a person must do before the agent runs a new hook. */
  activation: string;
}

export const STOP_HOOKS = {
  claude: {
    title: "Claude Code",
    file: ".claude/settings.local.json",
    events: { prompt: "UserPromptSubmit", stop: "Stop" },
    timeoutUnitMs: 1000,
    projectVariable: "CLAUDE_PROJECT_DIR",
    activation: "Start Claude Code in the repository's root, or restart it there.",
  },
  codex: {
    title: "Codex",
    file: ".codex/hooks.json",
    events: { prompt: "UserPromptSubmit", stop: "Stop" },
    timeoutUnitMs: 1000,
    activation:
      "Start Codex, trust this folder, and trust both hooks under /hooks. Until then Codex skips them silently.",
  },
  gemini: {
    title: "Gemini CLI",
    file: ".gemini/settings.json",
    events: { prompt: "BeforeAgent", stop: "AfterAgent" },
    timeoutUnitMs: 1,
    projectVariable: "GEMINI_PROJECT_DIR",
    activation: "Start Gemini CLI in the repository's root, and trust this folder.",
  },
} satisfies Record<string, StopHookSpec>;

export type HookedAgent = keyof typeof STOP_HOOKS;

/** All three agents read this answer. With `decision`, the agent goes back to work and is told `reason`. */
export interface HookAnswer {
  decision?: "block";
  reason?: string;
  /** The person is shown this. */
  systemMessage?: string;
}

/** The agent ends a hook after this long. An audit gives up a minute earlier, so that it can still say so. */
export const HOOK_TIMEOUT_MS = 3_600_000;

/** At a turn's last refusal, the agent may stop and the person is told. */
export const MOST_REFUSALS = 3;

/** The first line of a refusal. Gemini CLI sends a refusal back as a prompt, which must not count as the person's words. */
export const REFUSAL_OPENING = "countersign audited this turn's changes in a clean checkout, and refused them:";
