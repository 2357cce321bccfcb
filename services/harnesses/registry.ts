import type { Agent } from "../../src/model/settings.js";
import type { Harness } from "./harness.js";

/** Each is loaded when it is first used. */
export const HARNESS_MODULES: Record<Agent["harness"], () => Promise<Harness>> = {
  jsonl: async () => (await import("./jsonl.js")).jsonl,
  text: async () => (await import("./text.js")).textHarness,
  claude: async () => (await import("./claude.js")).claude,
  codex: async () => (await import("./codex.js")).codex,
  gemini: async () => (await import("./gemini.js")).gemini,
  opencode: async () => (await import("./opencode.js")).opencode,
  pi: async () => (await import("./pi.js")).pi,
};
