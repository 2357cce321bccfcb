// Drives Gemini CLI through its stream-json output and a BeforeTool hook.
import path from "node:path";
import * as z from "zod";
import { LIMITS } from "../../src/base/limits.js";
import { LONGEST_TIMER_MS } from "../../src/base/text/duration.js";
import { type Action, parseAgentJson } from "../../src/model/agent-output.js";
import type { Program } from "../process/launch.js";
import { classifyFailure } from "./failures.js";
import { formatJsonClosing, readOutcomeFromText } from "./final-message.js";
import { makeHome } from "./gemini-home.js";
import { type Harness, type Session, buildModelFlag, getAnswerKind, mayWrite } from "./harness.js";
import { Hook } from "./hook.js";
import {
  type ToolInput,
  getInputField,
  toBashActions,
  toGlobActions,
  toReadActions,
  toUnknownToolActions,
  toWriteActions,
} from "./tool-actions.js";

const READING = ["read_file", "list_directory", "glob", "grep_search"];
const WRITING = ["write_file", "replace", "run_shell_command"];

/** It exits with the HTTP status modulo 256, or with 41 when it has no login. */
const STATUSES: Record<number, number> = { 41: 401, 145: 401, 147: 403, 148: 404, 173: 429, 244: 500, 247: 503 };

const tokensSchema = z.object({ input_tokens: z.number(), output_tokens: z.number(), total_tokens: z.number() });
const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("init") }),
  z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
  z.object({ type: z.literal("tool_result"), status: z.string() }),
  z.object({
    type: z.literal("result"),
    status: z.string(),
    error: z.object({ message: z.string() }).optional(),
    stats: z.object({ models: z.record(z.string(), tokensSchema) }).optional(),
  }),
]);

function toActions(tool: string, input: ToolInput, root: string): Action[] {
  const folder = getInputField(input, "dir_path");
  if (tool === "run_shell_command") return toBashActions(getInputField(input, "command"), root, folder);
  if (tool === "write_file" || tool === "replace")
    return toWriteActions(tool === "replace" ? "Edit" : "Write", input, "file_path");
  if (tool === "glob") return toGlobActions(folder, getInputField(input, "pattern"));
  if (tool === "read_file") return toReadActions(getInputField(input, "file_path"));
  return READING.includes(tool)
    ? toReadActions(folder, getInputField(input, "pattern"))
    : toUnknownToolActions(tool, input);
}

function buildProgram(session: Session, home: string, tools: string[], hooks: Record<string, string>): Program {
  const registered = Object.entries(hooks).map(([event, command]) => [
    event,
    [{ hooks: [{ type: "command", command, timeout: LONGEST_TIMER_MS }] }],
  ]);
  const env = makeHome(session, home, {
    hooksConfig: { enabled: true },
    hooks: Object.fromEntries(registered) as object,
    tools: { core: tools },
    skills: { enabled: false },
    experimental: { enableAgents: false },
    advanced: { ignoreLocalEnv: true },
    privacy: { usageStatisticsEnabled: false },
  });
  const args = ["-o", "stream-json", "--skip-trust", "--approval-mode", "yolo", ...buildModelFlag(session.brief)];
  return { argv: [...session.agent.command, ...args], env: { ...env, GEMINI_CLI_NO_RELAUNCH: "true" } };
}

/** Otherwise `@some/path` in a task's text sends that file to the model with no call to audit. */
function withoutAttachments(prompt: string): string {
  const escaped = prompt.replace(/@(?=\S)/g, "\\@");
  return escaped === prompt ? prompt : `${escaped}\n\nThe backslash before each at sign above is not part of the text.`;
}

export const gemini: Harness = {
  closing: formatJsonClosing,

  run: (session) =>
    Hook.runWith(session, { actionsOf: (tool, input) => toActions(tool, input, session.cwd) }, async (hook) => {
      const { phase, prompt } = session.brief;
      const gate = hook.buildCommand();
      // The second hook ends the turn before the model is asked.
      const trial = { SessionStart: gate, BeforeAgent: `echo '{"continue":false}'` };
      if (mayWrite(phase))
        await hook.prove(() => buildProgram(session, path.join(hook.scratch, "trial"), READING, trial));

      const tools = mayWrite(phase) ? [...READING, ...WRITING] : READING;
      const program = buildProgram(session, hook.scratch, tools, { SessionStart: gate, BeforeTool: gate });
      const { child, lines } = hook.start(program, withoutAttachments(prompt));
      let [text, answered, error]: [string, boolean, string?] = ["", false];
      for await (const line of lines) {
        const event = eventSchema.safeParse(parseAgentJson(line)).data;
        if (event?.type === "init") {
          hook.requireLive();
        } else if (event?.type === "message") {
          [text, answered] = [(text + event.content).slice(-LIMITS.agentLineBytes), true];
        } else if (event?.type === "tool_result") {
          [text, answered] = ["", true];
          if (event.status === "success") hook.countCall(line);
        } else if (event?.type === "result") {
          const used = Object.entries(event.stats?.models ?? {}).filter(([, { total_tokens }]) => total_tokens > 0);
          // The model that did the most work comes last, and so is recorded as the phase's model.
          for (const [model, tokens] of used.sort(([, a], [, b]) => a.total_tokens - b.total_tokens)) {
            session.recordModel(model);
            // The total has the tokens of its thinking too, which are billed as output.
            const output_tokens = Math.max(tokens.output_tokens, tokens.total_tokens - tokens.input_tokens);
            await session.recordUsage({ input_tokens: tokens.input_tokens, output_tokens });
          }
          if (event.status === "success") return readOutcomeFromText(getAnswerKind(phase), text);
          error = event.error?.message;
        }
      }
      const { exit, timedOut, output } = await child.ended;
      if (timedOut) return undefined;
      const failure = { status: STATUSES[exit ?? 0], message: error ?? output.slice(-1000), answered };
      return classifyFailure(session, failure, "Log in with `gemini`, or set GEMINI_API_KEY");
    }),
};
