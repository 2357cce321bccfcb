// The agent programs that countersign can drive.

/** Agents that need no entry. Each is also the name of its harness and of its program. */
export const BUILT_IN_AGENTS = ["claude", "codex", "gemini", "opencode", "pi"] as const;
export const HARNESSES = ["jsonl", "text", ...BUILT_IN_AGENTS] as const;
