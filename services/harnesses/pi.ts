// Drives pi through its JSON mode and an extension. pi does not start without it, and an error in it denies the call.
import * as z from "zod";
import { type Action, parseAgentJson } from "../../src/model/agent-output.js";
import { outcomeOfFailure, retryAfterMs } from "./failures.js";
import { jsonClosing, outcomeOfText } from "./final-message.js";
import { type Harness, answerKind, mayWrite, priced } from "./harness.js";
import { Hook } from "./hook.js";
import { setAside } from "./set-aside.js";
import { type ToolInput, field, globbing, reading, running, unknownTool, writing } from "./tool-actions.js";

const READING = ["read", "grep", "find", "ls"];
const WRITING = ["write", "edit", "bash"];
const ISOLATION = ["--no-session", "--no-extensions", "--no-skills", "--no-prompt-templates", "--no-context-files"];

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

function actionsOf(tool: string, written: ToolInput): Action[] {
  // pi drops a path's leading @, and takes any kind of space for a plain one.
  const path = field(written, "path")
    ?.replace(/^@/, "")
    .replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ");
  const input = { ...written, path };
  if (tool === "bash") return running(field(input, "command"));
  if (tool === "write" || tool === "edit") return writing(tool === "edit" ? "Edit" : "Write", input, "path");
  if (tool === "find") return globbing(path, field(input, "pattern"));
  return READING.includes(tool) ? reading(path, field(input, "pattern")) : unknownTool(tool, input);
}

export const pi: Harness = {
  closing: jsonClosing,

  run(session) {
    const { agent, brief } = session;
    // The repository's pi settings could add a command before each of the agent's commands.
    const onCall = setAside(session, [".pi"]);
    return Hook.around(session, { actionsOf, onCall }, async (hook) => {
      const tools = mayWrite(brief.phase) ? [...READING, ...WRITING] : READING;
      const args = [
        "-p",
        "--mode",
        "json",
        ...ISOLATION,
        "--tools",
        tools.join(),
        "-e",
        hook.file("pi.mjs", EXTENSION),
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
          hook.ran(line);
        } else if (event) {
          last = event.message;
          const { input, output, cacheRead, cacheWrite, cost } = last.usage;
          answered ||= last.stopReason !== "error";
          if (last.responseModel) session.servedBy(last.responseModel);
          if (input + output > 0) await session.spent(priced(input + cacheRead + cacheWrite, output, cost.total));
        }
      }
      const { timedOut, output } = await child.ended;
      if (timedOut) return undefined;
      hook.requireLive(output);
      if (last && last.stopReason !== "error") {
        return outcomeOfText(answerKind(brief.phase), last.content.map(({ text }) => text).join(""));
      }
      const { refusal } = hook;
      const message = last?.errorMessage ?? output.slice(-1000);
      const failure = { status: refusal?.status, retryAfterMs: refusal && retryAfterMs(refusal), message, answered };
      return outcomeOfFailure(session, failure, "Use /login in `pi`, or set the provider's key");
    });
  },
};
