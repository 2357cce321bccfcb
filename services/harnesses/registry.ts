import type { HarnessName } from "../../src/agents/index.js";
import type { Harness } from "./harness.js";

/** A loader for each member of AGENTS. A harness is loaded only when a run first uses it. */
export const HARNESS_MODULES: Record<HarnessName, () => Promise<Harness>> = {
  jsonl: async () => (await import("./jsonl.js")).jsonl,
  text: async () => (await import("./text.js")).textHarness,
  acp: async () => (await import("./acp.js")).acp,
  claude: async () => (await import("./claude.js")).claude,
  codex: async () => (await import("./codex.js")).codex,
  gemini: async () => (await import("./gemini.js")).gemini,
  opencode: async () => (await import("./opencode.js")).opencode,
  pi: async () => (await import("./pi.js")).pi,
};
