// Drives Codex through `codex exec` and a PreToolUse hook.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { LIMITS } from "../../src/base/limits.js";
import { LONGEST_TIMER_MS } from "../../src/base/text/duration.js";
import { type Action, parseAgentJson } from "../../src/model/agent-output.js";
import type { Program } from "../process/launch.js";
import { buildAnswerSchema } from "./answer-schemas.js";
import { type SessionRecord, readSessionRecord } from "./codex-record.js";
import { findForbiddingRule } from "./codex-rules.js";
import { chooseSandbox, chooseSettings, formatSettings } from "./codex-settings.js";
import { classifyFailure, classifyTimeout, isConnectionError } from "./failures.js";
import { formatJsonClosing, readOutcomeFromText } from "./final-message.js";
import { type Harness, type Session, buildModelFlag, getAnswerKind } from "./harness.js";
import { Hook, type HookSpec } from "./hook.js";
import {
  type ToolInput,
  getInputField,
  toBashActions,
  toPatchActions,
  toReadActions,
  toUnknownToolActions,
} from "./tool-actions.js";

// With unified_exec_tty, commands can be typed into an allowed shell, past the hook.
const OFF = "unified_exec_tty plugins apps goals image_generation unbounded_connection_retries".split(" ");

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("thread.started"), thread_id: z.string() }),
  // It is about to send a request again.
  z.object({ type: z.literal("error") }),
  z.object({
    type: z.enum(["item.started", "item.completed"]),
    item: z.object({ type: z.string(), text: z.string().default(""), message: z.string().default("") }),
  }),
  z.object({
    type: z.literal("turn.completed"),
    usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }),
  }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

function toActions(session: Session, tool: string, input: ToolInput, cwd: string): Action[] {
  const command = getInputField(input, "command") ?? "";
  if (tool === "apply_patch") return toPatchActions(command, cwd);
  if (tool === "view_image") return toReadActions(getInputField(input, "path"));
  if (tool !== "Bash") return toUnknownToolActions(tool, input);
  return toBashActions(command, session.cwd, cwd);
}

function buildProgram(session: Session, hooks: Record<string, string[]>, args: string[], more = {}): Program {
  const { agent, brief, env, loginFolder } = session;
  const timeout = Math.floor(LONGEST_TIMER_MS / 1000);
  const registered = Object.entries(hooks).map(([event, commands]): [string, unknown] => [
    `hooks.${event}`,
    [{ hooks: commands.map((command) => ({ type: "command", command, timeout })) }],
  ]);
  const key = fs.existsSync(path.join(loginFolder, "auth.json")) ? undefined : env.OPENAI_API_KEY;
  return {
    argv: [
      ...agent.command,
      ...["exec", "--json", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check"],
      ...["--enable", "hooks", "--dangerously-bypass-hook-trust", ...OFF.flatMap((name) => ["--disable", name])],
      ...formatSettings({ ...chooseSettings(session), ...Object.fromEntries(registered) }),
      ...buildModelFlag(brief),
      ...args,
      "-",
    ],
    // Codex itself reads only the first of these.
    env: { ...more, ...(key && { CODEX_API_KEY: env.CODEX_API_KEY ?? key }) },
  };
}

function buildHookSpec(session: Session): HookSpec {
  return {
    actionsOf: (...call) => toActions(session, ...call),
    findObjection: ({ tool, parameters }) => (tool === "Bash" ? findForbiddingRule(session, parameters) : undefined),
  };
}

export const codex: Harness = {
  closing: formatJsonClosing,

  run: (session) =>
    Hook.runWith(session, buildHookSpec(session), async (hook) => {
      const { brief, conversation } = session;
      const kind = getAnswerKind(brief.phase);
      const gate = hook.buildCommand();
      // The second hook ends the turn before the model is asked.
      const trial = { SessionStart: [gate, `echo '{"continue":false}'`] };
      await hook.prove(() => buildProgram(session, trial, ["--ephemeral", "-s", "read-only"]));

      let record: SessionRecord | undefined;
      const recorded = (): SessionRecord => (record ??= readSessionRecord(session.loginFolder, hook.hello?.record));
      let [text, retrying, error]: [string, boolean, string?] = ["", false];
      let usage: SessionRecord["usage"];
      session.defer(async () => {
        const { file, usage: sofar } = recorded();
        if (file) conversation.claim(file);
        usage ??= sofar;
        if (usage) await session.recordUsage(conversation.subtractEarlier(usage));
      });

      const sandbox = chooseSandbox(session);
      const args = [
        ...[...sandbox.args, "--output-schema", hook.writeFile("schema.json", buildAnswerSchema(brief))],
        ...(conversation.id === undefined ? [] : ["resume", conversation.id]),
      ];
      const program = buildProgram(session, { SessionStart: [gate], PreToolUse: [gate] }, args, sandbox.env);
      const { child, lines } = hook.start(program, session.brief.prompt);
      for await (const line of lines) {
        const event = eventSchema.safeParse(parseAgentJson(line)).data;
        if (event) retrying = event.type === "error";
        if (event?.type === "error") continue;
        if (event?.type === "thread.started") {
          conversation.id = event.thread_id;
        } else if (event?.type === "turn.completed") {
          usage = event.usage;
          hook.requireLive();
          return readOutcomeFromText(kind, text);
        } else if (event?.type === "turn.failed") {
          error = event.error.message;
          break;
        } else if (event?.type === "item.started") {
          if (["command_execution", "file_change"].includes(event.item.type)) hook.countCall(line);
        } else if (event?.item.type === "agent_message") {
          text = event.item.text;
        } else if (event?.item.type === "error") {
          const served = /^model rerouted: \S+ -> (\S+)/.exec(event.item.message)?.[1];
          if (served) session.recordModel(served);
        }
      }
      const ending = await child.stop(LIMITS.exitGraceMs);
      if (error === undefined && ending.timedOut) return classifyTimeout(retrying);
      const [message, lost] = [error ?? ending.output.slice(-1000), recorded().lost || isConnectionError(error)];
      const failure = { ...recorded(), message, lost, answered: !!recorded().usage };
      return classifyFailure(session, failure, "Run `codex login`, or set OPENAI_API_KEY");
    }),
};
