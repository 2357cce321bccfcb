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

export function isRoutineLine(harness: string | undefined, line: string): boolean {
  return ROUTINE_LINES[harness ?? ""]?.test(line) ?? false;
}

/** Without a harness, the program is a task's `run` command. A harness that has no reader prints plain words. */
export function chooseOutputReader(harness: string | undefined): OutputReader {
  const kind = harness === undefined ? "output" : "said";
  return OUTPUT_READERS[harness ?? ""] ?? ((listener) => (line) => listener.addLine(kind, line));
}
