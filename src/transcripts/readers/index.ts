import { parseAgentJson } from "../../model/agent-output.js";
import { readAcpOutput } from "./acp.js";
import { readClaudeOutput } from "./claude.js";
import { readCodexOutput } from "./codex.js";
import { readGeminiOutput } from "./gemini.js";
import { readOpencodeOutput } from "./opencode.js";
import { readPiOutput } from "./pi.js";
import type { OutputReader } from "./reader.js";

const PROTOCOL_TYPES: unknown[] = "proposal action question usage rate_limit report review answer plan".split(" ");

const readJsonlOutput: OutputReader = (listener) => (line) => {
  if (!PROTOCOL_TYPES.includes(parseAgentJson(line)?.type)) listener.addLine("said", line);
};

const OUTPUT_READERS: Record<string, OutputReader> = {
  jsonl: readJsonlOutput,
  acp: readAcpOutput,
  claude: readClaudeOutput,
  codex: readCodexOutput,
  gemini: readGeminiOutput,
  opencode: readOpencodeOutput,
  pi: readPiOutput,
};

/** These lines on standard error only repeat a call's result, or would mislead, because countersign audits every call. */
const ROUTINE_LINES: Record<string, RegExp> = {
  codex: /Command blocked by PreToolUse hook|^The call was not approved|^warning: Untrusted project-local/,
  gemini:
    /^(YOLO mode is|Warning: 256-color|Ripgrep is not|Hook execution for|(\[WARNING\] )?Hook\(s\) |Error executing tool|The call was not approved)/,
};

export function dropRoutineLines(harness: string | undefined, lines: string): string {
  const routine = ROUTINE_LINES[harness ?? ""];
  return routine
    ? lines
        .split("\n")
        .filter((line) => !routine.test(line))
        .join("\n")
    : lines;
}

/** A task's `run` command has no harness. It prints plain text, and so does a harness that has no reader. */
export function findOutputReader(harness: string | undefined): OutputReader | undefined {
  return OUTPUT_READERS[harness ?? ""];
}
