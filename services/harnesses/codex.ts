// Drives Codex through `codex exec` and a PreToolUse hook. It reads neither the user's config nor the repository's.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { LIMITS } from "../../src/base/limits.js";
import { LONGEST_TIMER_MS } from "../../src/base/text/duration.js";
import { type Action, parseAgentJson } from "../../src/model/agent-output.js";
import { listRefusingRules } from "../../src/policies/command-rules.js";
import type { Program } from "../process/launch.js";
import { buildAnswerSchema } from "./answer-schemas.js";
import { type SessionRecord, takeRecord } from "./codex-record.js";
import { classifyFailure } from "./failures.js";
import { formatJsonClosing, readOutcomeFromText } from "./final-message.js";
import { type Harness, type Session, buildModelFlag, getAnswerKind, mayWrite } from "./harness.js";
import { Hook } from "./hook.js";
import { listPlainReads } from "./plain-reads.js";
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
const SETTINGS = [
  'approval_policy="never"',
  'web_search="disabled"',
  'cli_auth_credentials_store="auto"',
  'shell_environment_policy.exclude=["CODEX_API_KEY","OPENAI_API_KEY"]',
  "allow_login_shell=false",
  "agents.enabled=false",
  "analytics.enabled=false",
  "sandbox_workspace_write.network_access=true",
  // The brief has the repository's instructions, and the task's own skills.
  "project_doc_max_bytes=0",
  "skills.include_instructions=false",
];

const eventSchema = z.discriminatedUnion("type", [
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
  // A command such as `cat .env` is not turned into a read, so that the rule against it still refuses it.
  const files = listRefusingRules(command).length === 0 ? listPlainReads(command, session, cwd) : undefined;
  return files?.flatMap((file) => toReadActions(file, command)) ?? toBashActions(command, session.cwd, cwd);
}

/** On Linux, Codex's sandbox needs bubblewrap, as ours does. Where that does not work, every command fails silently. */
function chooseSandboxMode({ brief }: Session): string {
  if (process.platform === "linux") return "danger-full-access";
  return mayWrite(brief.phase) ? "workspace-write" : "read-only";
}

function buildProgram(session: Session, hooks: Record<string, string[]>, args: string[]): Program {
  const { agent, brief, env, loginFolder } = session;
  const timeout = Math.floor(LONGEST_TIMER_MS / 1000);
  const handler = (command: string): string => `{type="command",command=${JSON.stringify(command)},timeout=${timeout}}`;
  const registered = Object.entries(hooks).map(
    ([event, all]) => `hooks.${event}=[{hooks=[${all.map(handler).join()}]}]`,
  );
  const key = fs.existsSync(path.join(loginFolder, "auth.json")) ? undefined : env.OPENAI_API_KEY;
  return {
    argv: [
      ...agent.command,
      ...["exec", "--json", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check"],
      ...["--enable", "hooks", "--dangerously-bypass-hook-trust", ...OFF.flatMap((name) => ["--disable", name])],
      ...[...SETTINGS, ...registered].flatMap((setting) => ["-c", setting]),
      ...buildModelFlag(brief),
      ...args,
      "-",
    ],
    // Codex itself reads only the first of these.
    env: key ? { CODEX_API_KEY: env.CODEX_API_KEY ?? key } : {},
  };
}

export const codex: Harness = {
  closing: formatJsonClosing,

  run: (session) =>
    Hook.runWith(session, { actionsOf: (...call) => toActions(session, ...call) }, async (hook) => {
      const kind = getAnswerKind(session.brief.phase);
      const gate = hook.buildCommand();
      // The second hook ends the turn before the model is asked.
      const trial = { SessionStart: [gate, `echo '{"continue":false}'`] };
      await hook.prove(() => buildProgram(session, trial, ["--ephemeral", "-s", "read-only"]));

      let record: SessionRecord | undefined;
      const recorded = (): SessionRecord => (record ??= takeRecord(session.loginFolder, hook.hello?.record));
      let [text, error]: [string, string?] = [""];
      let usage: SessionRecord["usage"];
      session.defer(async () => {
        const { usage: sofar } = recorded();
        usage ??= sofar;
        if (usage) await session.recordUsage(usage);
      });

      const args = [
        "-s",
        chooseSandboxMode(session),
        "--output-schema",
        hook.writeFile("schema.json", buildAnswerSchema(session.brief)),
      ];
      const program = buildProgram(session, { SessionStart: [gate], PreToolUse: [gate] }, args);
      const { child, lines } = hook.start(program, session.brief.prompt);
      for await (const line of lines) {
        const event = eventSchema.safeParse(parseAgentJson(line)).data;
        if (event?.type === "turn.completed") {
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
      if (error === undefined && ending.timedOut) return undefined;
      const failure = { ...recorded(), message: error ?? ending.output.slice(-1000), answered: !!recorded().usage };
      return classifyFailure(session, failure, "Run `codex login`, or set OPENAI_API_KEY");
    }),
};
