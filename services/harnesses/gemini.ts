// Drives Gemini CLI through its stream-json output and a BeforeTool hook.
import path from "node:path";
import * as z from "zod";
import { LIMITS } from "../../src/base/limits.js";
import { mayOverlap } from "../../src/base/paths/overlap.js";
import { LONGEST_TIMER_MS } from "../../src/base/text/duration.js";
import type { Facts } from "../../src/briefs/facts.js";
import { listWrittenPaths } from "../../src/model/actions.js";
import { type Action, parseAgentJson } from "../../src/model/agent-output.js";
import type { Program } from "../process/launch.js";
import { isWithin } from "../system/paths.js";
import { classifyFailure, isConnectionError } from "./failures.js";
import { formatJsonClosing, readOutcomeFromText } from "./final-message.js";
import { makeHome } from "./gemini-home.js";
import { type Harness, type Session, buildModelFlag, getAnswerKind, getsAllTools, isAttemptPhase } from "./harness.js";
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
  z.object({ type: z.literal("init"), session_id: z.string() }),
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

function buildProgram(
  session: Session,
  home: string,
  tools: string[],
  hooks: Record<string, string>,
  args: string[] = [],
): Program {
  const registered = Object.entries(hooks).map(([event, command]) => [
    event,
    [{ hooks: [{ type: "command", command, timeout: LONGEST_TIMER_MS }] }],
  ]);
  const env = makeHome(session, home, tools, Object.fromEntries(registered) as object);
  const options = ["-o", "stream-json", "--skip-trust", "--approval-mode", "yolo", ...buildModelFlag(session.brief)];
  return { argv: [...session.agent.command, ...options, ...args], env: { ...env, GEMINI_CLI_NO_RELAUNCH: "true" } };
}

/** Unattended, its own tools for writing refuse these files, whatever the settings say. */
const BUILD_FILES = `package.json package-lock.json pnpm-lock.yaml yarn.lock bun.lockb setup.py setup.cfg pyproject.toml
  go.mod go.sum Cargo.toml Cargo.lock pom.xml {build,settings}.gradle{,.kts} {M,m,GNUm}akefile CMakeLists.txt BUILD
  WORKSPACE .bazelrc {Docker,Container}file{,.*} *.{bzl,bazel,mk,cmake}`.split(/\s+/);

function warnOfBuildFiles({ phase, task, approved }: Facts): string {
  const paths = [...(task.files ?? (task.mode === "direct" ? ["**"] : [])), ...listWrittenPaths(approved)];
  const mayMeetOne =
    isAttemptPhase(phase) &&
    mayOverlap(
      paths,
      BUILD_FILES.map((name) => `**/${name}`),
    );
  return mayMeetOne
    ? "Your tools write_file and replace refuse build files, such as package.json, a lockfile, Makefile, go.mod, Cargo.toml, pyproject.toml and Dockerfile. Change those with a shell command.\n\n"
    : "";
}

/** Otherwise `@some/path` in a task's text sends that file to the model with no call to audit. */
function withoutAttachments(prompt: string): string {
  const escaped = prompt.replace(/@(?=\S)/g, "\\@");
  return escaped === prompt ? prompt : `${escaped}\n\nThe backslash before each at sign above is not part of the text.`;
}

export const gemini: Harness = {
  closing: (facts, continues) => `${warnOfBuildFiles(facts)}${formatJsonClosing(facts, continues)}`,

  isOwnOutput: ({ conversation }, file) => isWithin(path.join(conversation.folder, ".gemini/tmp"), file),

  run: (session) =>
    Hook.runWith(session, { actionsOf: (tool, input) => toActions(tool, input, session.cwd) }, async (hook) => {
      const { phase, prompt } = session.brief;
      const { conversation } = session;
      const gate = hook.buildCommand();
      // The second hook ends the turn before the model is asked.
      const trial = { SessionStart: gate, BeforeAgent: `echo '{"continue":false}'` };
      if (getsAllTools(phase) && conversation.id === undefined)
        await hook.prove(() => buildProgram(session, path.join(conversation.folder, "trial"), READING, trial));

      const tools = getsAllTools(phase) ? [...READING, ...WRITING] : READING;
      const args = conversation.id === undefined ? [] : ["--resume", conversation.id];
      const program = buildProgram(session, conversation.folder, tools, { SessionStart: gate, BeforeTool: gate }, args);
      const { child, lines } = hook.start(program, withoutAttachments(prompt));
      let [text, answered, error]: [string, boolean, string?] = ["", false];
      for await (const line of lines) {
        const event = eventSchema.safeParse(parseAgentJson(line)).data;
        if (event?.type === "init") {
          hook.requireLive();
          conversation.id = event.session_id;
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
      const lost = isConnectionError(error);
      const failure = { status: STATUSES[exit ?? 0], message: error ?? output.slice(-1000), answered, lost };
      return classifyFailure(session, failure, "Log in with `gemini`, or set GEMINI_API_KEY");
    }),
};
