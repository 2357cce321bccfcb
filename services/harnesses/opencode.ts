// Drives opencode through `opencode run` and a plugin. Its agent has no tools until the plugin has loaded and given
// them.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { listCloudsOfModel } from "../../src/agents/spec.js";
import { type Action, parseAgentJson } from "../../src/model/agent-output.js";
import type { Program } from "../process/launch.js";
import { classifyFailure, classifyTimeout, isConnectionError, readRetryAfterMs } from "./failures.js";
import { formatJsonClosing, readOutcomeFromText } from "./final-message.js";
import { type Harness, type Session, buildModelFlag, buildUsage, getAnswerKind, getsAllTools } from "./harness.js";
import { Hook } from "./hook.js";
import { buildPermissions } from "./opencode-permissions.js";
import { isInNewEntry } from "./outside-paths.js";
import { setAside } from "./set-aside.js";
import { mergeSettings } from "./settings-files.js";
import {
  type ToolInput,
  getInputField,
  toBashActions,
  toGlobActions,
  toPatchActions,
  toReadActions,
  toUnknownToolActions,
  toWriteActions,
} from "./tool-actions.js";

// The audit takes the place of opencode's own check for paths outside the checkout.
const READING = ["read", "glob", "grep", "external_directory"];
const WRITING = ["edit", "bash"];

const buildPlugin = (permissions: object): string => `import { send, watchRequests } from "./line.mjs";

export default async () => {
  await send({ type: "hello" });
  watchRequests();
  return {
    async config({ agent }) {
      Object.assign(agent.countersign.permission, ${JSON.stringify(permissions)});
    },
    async "tool.execute.before"({ tool }, { args }) {
      const { allow, reason } = await send({ type: "call", tool, input: args });
      if (allow !== true) throw new Error(reason);
    },
  };
};
`;

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("step_start"), sessionID: z.string() }),
  z.object({ type: z.literal("text"), part: z.object({ text: z.string() }) }),
  z.object({ type: z.literal("tool_use"), part: z.object({ state: z.object({ status: z.literal("completed") }) }) }),
  z.object({
    type: z.literal("step_finish"),
    part: z.object({
      cost: z.number(),
      tokens: z.object({
        input: z.number(),
        output: z.number(),
        reasoning: z.number(),
        cache: z.object({ read: z.number(), write: z.number() }),
      }),
    }),
  }),
  z.object({
    type: z.literal("error"),
    error: z.object({
      name: z.string(),
      data: z.object({ message: z.string().optional(), statusCode: z.number().optional() }).optional(),
    }),
  }),
]);

function toActions(tool: string, input: ToolInput, root: string): Action[] {
  if (tool === "bash") return toBashActions(getInputField(input, "command"), root, getInputField(input, "workdir"));
  if (tool === "write" || tool === "edit") return toWriteActions(tool === "edit" ? "Edit" : "Write", input, "filePath");
  if (tool === "apply_patch") return toPatchActions(getInputField(input, "patchText"));
  if (tool === "read") return toReadActions(getInputField(input, "filePath"));
  if (tool === "glob") return toGlobActions(getInputField(input, "path"), getInputField(input, "pattern"));
  return tool === "grep"
    ? toReadActions(getInputField(input, "path"), getInputField(input, "pattern"))
    : toUnknownToolActions(tool, input);
}

function buildProgram(session: Session, hook: Hook): Program {
  const { agent, brief, env, conversation } = session;
  const tools = getsAllTools(brief.phase) ? [...READING, ...WRITING] : READING;
  const file = hook.writeFile("plugin.mjs", buildPlugin(buildPermissions(tools, session)));
  const config = {
    ...(parse(env.OPENCODE_CONFIG_CONTENT ?? "{}") as object),
    plugin: [pathToFileURL(file).href],
    agent: { countersign: { mode: "primary", permission: { "*": "deny" } } },
    // Formatters and language servers are the repository's programs, run with no call to audit.
    ...{ formatter: false, lsp: false, snapshot: false, autoupdate: false, share: "disabled" },
  };
  const args = [
    "run",
    "--format",
    "json",
    "--agent",
    "countersign",
    "--title",
    "countersign",
    ...(conversation.id === undefined ? [] : ["--session", conversation.id]),
    ...buildModelFlag(brief),
  ];
  return {
    argv: [...agent.command, ...args],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      OPENCODE_DISABLE_PROJECT_CONFIG: "1",
      // Tasks that run at once would otherwise share one database, and the user's history would fill with them.
      OPENCODE_DB: path.join(conversation.folder, "opencode.db"),
    },
  };
}

export const opencode: Harness = {
  closing: formatJsonClosing,

  isOwnOutput: ({ loginFolder, startedAt }, file) =>
    isInNewEntry(path.join(loginFolder, "tool-output"), file, startedAt),

  run(session) {
    session.useClouds(listCloudsOfModel(session.brief.model ?? mergeSettings(session.settings).model));
    const onCall = setAside(session, [".opencode", "opencode.json", "opencode.jsonc"]);
    return Hook.runWith(session, { actionsOf: toActions, onCall }, async (hook) => {
      const { child, lines } = hook.start(buildProgram(session, hook), session.brief.prompt);
      let [text, answered] = ["", false];
      let error: { message: string; status?: number } | undefined;
      for await (const line of lines) {
        const event = eventSchema.safeParse(parseAgentJson(line)).data;
        if (event?.type === "step_start") {
          hook.requireLive();
          [text, session.conversation.id] = ["", event.sessionID];
        } else if (event?.type === "text") {
          text += event.part.text;
        } else if (event?.type === "tool_use") {
          hook.countCall(line);
        } else if (event?.type === "step_finish") {
          const { input, output, reasoning, cache } = event.part.tokens;
          answered = true;
          await session.recordUsage(buildUsage(input + cache.read + cache.write, output + reasoning, event.part.cost));
        } else if (event?.type === "error") {
          const { name, data } = event.error;
          error = { message: data?.message ?? name, status: name === "ProviderAuthError" ? 401 : data?.statusCode };
        }
      }
      const { exit, timedOut, output } = await child.ended;
      if (timedOut) return classifyTimeout(hook.lost);
      if (exit === 0 && answered && !error) return readOutcomeFromText(getAnswerKind(session.brief.phase), text);
      const { refusal } = hook;
      const failure = {
        status: error?.status ?? refusal?.status,
        retryAfterMs: refusal && readRetryAfterMs(refusal),
        message: error?.message ?? output.slice(-1000),
        answered,
        lost: hook.lost || isConnectionError(error?.message),
      };
      return classifyFailure(session, failure, "Run `opencode auth login`, or set the provider's key");
    });
  },
};
