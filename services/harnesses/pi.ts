// Drives pi through its JSON mode and an extension. pi does not start without it, and an error in it denies the call.
import path from "node:path";
import * as z from "zod";
import { listCloudsOfModel } from "../../src/agents/spec.js";
import { type Action, parseAgentJson } from "../../src/model/agent-output.js";
import { classifyFailure, classifyTimeout, isConnectionError, readRetryAfterMs } from "./failures.js";
import { formatJsonClosing, readOutcomeFromText } from "./final-message.js";
import { type Harness, buildUsage, getAnswerKind, getsAllTools } from "./harness.js";
import { Hook } from "./hook.js";
import { setAside } from "./set-aside.js";
import { mergeSettings } from "./settings-files.js";
import {
  type ToolInput,
  getInputField,
  toBashActions,
  toGlobActions,
  toReadActions,
  toUnknownToolActions,
  toWriteActions,
} from "./tool-actions.js";

const READING = ["read", "grep", "find", "ls"];
const WRITING = ["write", "edit", "bash"];
const ISOLATION = ["--no-extensions", "--no-skills", "--no-prompt-templates", "--no-context-files"];

const EXTENSION = `import { send, watchRequests } from "./line.mjs";

export default async (pi) => {
  await send({ type: "hello" });
  watchRequests();
  pi.on("tool_call", async ({ toolName, input }) => {
    const { allow, reason } = await send({ type: "call", tool: toolName, input });
    return allow === true ? undefined : { block: true, reason };
  });
};
`;

const messageSchema = z.object({
  role: z.literal("assistant"),
  content: z.array(z.object({ text: z.string().default("") })),
  responseModel: z.string().optional(),
  stopReason: z.string(),
  errorMessage: z.string().optional(),
  usage: z.object({
    input: z.number(),
    output: z.number(),
    cacheRead: z.number(),
    cacheWrite: z.number(),
    cost: z.object({ total: z.number() }),
  }),
});
const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("agent_start") }),
  z.object({ type: z.literal("tool_execution_end"), isError: z.literal(false) }),
  z.object({ type: z.literal("message_end"), message: messageSchema }),
]);

function toActions(tool: string, written: ToolInput): Action[] {
  // pi drops a path's leading @, and takes any kind of space for a plain one.
  const file = getInputField(written, "path")
    ?.replace(/^@/, "")
    .replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ");
  const input = { ...written, path: file };
  if (tool === "bash") return toBashActions(getInputField(input, "command"));
  if (tool === "write" || tool === "edit") return toWriteActions(tool === "edit" ? "Edit" : "Write", input, "path");
  if (tool === "find") return toGlobActions(file, getInputField(input, "pattern"));
  return READING.includes(tool)
    ? toReadActions(file, getInputField(input, "pattern"))
    : toUnknownToolActions(tool, input);
}

export const pi: Harness = {
  closing: formatJsonClosing,

  run(session) {
    const { agent, brief, conversation } = session;
    session.useClouds([brief.model, mergeSettings(session.settings).defaultProvider].flatMap(listCloudsOfModel));
    // The repository's pi settings could add a command before each of the agent's commands.
    const onCall = setAside(session, [".pi"]);
    return Hook.runWith(session, { actionsOf: toActions, onCall }, async (hook) => {
      const tools = getsAllTools(brief.phase) ? [...READING, ...WRITING] : READING;
      const args = [
        "-p",
        "--mode",
        "json",
        ...["--session", (conversation.id ??= path.join(conversation.folder, "session.jsonl"))],
        ...ISOLATION,
        "--tools",
        tools.join(),
        "-e",
        hook.writeFile("pi.mjs", EXTENSION),
      ];
      const model = brief.model === null ? [] : ["--model", brief.model];
      const { child, lines } = hook.start({ argv: [...agent.command, ...args, ...model] }, brief.prompt);
      let last: z.infer<typeof messageSchema> | undefined;
      let answered = false;
      for await (const line of lines) {
        // Each of these repeats the whole message so far.
        if (line.startsWith('{"type":"message_update"')) continue;
        const event = eventSchema.safeParse(parseAgentJson(line)).data;
        if (event?.type === "agent_start") {
          hook.requireLive();
        } else if (event?.type === "tool_execution_end") {
          hook.countCall(line);
        } else if (event) {
          last = event.message;
          const { input, output, cacheRead, cacheWrite, cost } = last.usage;
          answered ||= last.stopReason !== "error";
          if (last.responseModel) session.recordModel(last.responseModel);
          if (input + output > 0)
            await session.recordUsage(buildUsage(input + cacheRead + cacheWrite, output, cost.total));
        }
      }
      const { timedOut, output } = await child.ended;
      if (timedOut) return classifyTimeout(hook.lost);
      hook.requireLive(output);
      if (last && last.stopReason !== "error") {
        return readOutcomeFromText(getAnswerKind(brief.phase), last.content.map(({ text }) => text).join(""));
      }
      const { refusal } = hook;
      const message = last?.errorMessage ?? output.slice(-1000);
      const failure = {
        status: refusal?.status,
        retryAfterMs: refusal && readRetryAfterMs(refusal),
        message,
        answered,
        lost: hook.lost || isConnectionError(last?.errorMessage),
      };
      return classifyFailure(session, failure, "Use /login in `pi`, or set the provider's key");
    });
  },
};
