// Drives opencode through `opencode run` and a plugin. Its agent has no tools until the plugin has loaded and given
// them.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { type Action, parseAgentJson } from "../../src/model/agent-output.js";
import type { Program } from "../process/launch.js";
import { outcomeOfFailure, retryAfterMs } from "./failures.js";
import { jsonClosing, outcomeOfText } from "./final-message.js";
import { type Harness, type Session, answerKind, mayWrite, modelFlag, priced } from "./harness.js";
import { Hook } from "./hook.js";
import { setAside } from "./set-aside.js";
import { type ToolInput, field, globbing, patching, reading, running, unknownTool, writing } from "./tool-actions.js";

// The audit takes the place of opencode's own check for paths outside the checkout.
const READING = ["read", "glob", "grep", "external_directory"];
const WRITING = ["edit", "bash"];

const plugin = (permissions: string[]): string => `import { send, watchRequests } from "./line.mjs";

export default async () => {
  await send({ type: "hello" });
  watchRequests();
  return {
    async config({ agent }) {
      for (const name of ${JSON.stringify(permissions)}) agent.countersign.permission[name] = "allow";
    },
    async "tool.execute.before"({ tool }, { args }) {
      const { allow, reason } = await send({ type: "call", tool, input: args });
      if (allow !== true) throw new Error(reason);
    },
  };
};
`;

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("step_start") }),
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

function actionsOf(tool: string, input: ToolInput, root: string): Action[] {
  if (tool === "bash") return running(field(input, "command"), root, field(input, "workdir"));
  if (tool === "write" || tool === "edit") return writing(tool === "edit" ? "Edit" : "Write", input, "filePath");
  if (tool === "apply_patch") return patching(field(input, "patchText"));
  if (tool === "read") return reading(field(input, "filePath"));
  if (tool === "glob") return globbing(field(input, "path"), field(input, "pattern"));
  return tool === "grep" ? reading(field(input, "path"), field(input, "pattern")) : unknownTool(tool, input);
}

function programFor({ agent, brief, env }: Session, hook: Hook): Program {
  const file = hook.file("plugin.mjs", plugin(mayWrite(brief.phase) ? [...READING, ...WRITING] : READING));
  const config = {
    ...(parse(env.OPENCODE_CONFIG_CONTENT ?? "{}") as object),
    plugin: [pathToFileURL(file).href],
    agent: { countersign: { mode: "primary", permission: { "*": "deny" } } },
    // Formatters and language servers are the repository's programs, run with no call to audit.
    ...{ formatter: false, lsp: false, snapshot: false, autoupdate: false, share: "disabled" },
  };
  const args = ["run", "--format", "json", "--agent", "countersign", "--title", "countersign", ...modelFlag(brief)];
  return {
    argv: [...agent.command, ...args],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      OPENCODE_DISABLE_PROJECT_CONFIG: "1",
      // Tasks that run at once would otherwise share one database, and the user's history would fill with them.
      OPENCODE_DB: path.join(hook.scratch, "opencode.db"),
    },
  };
}

export const opencode: Harness = {
  closing: jsonClosing,

  run(session) {
    const onCall = setAside(session, [".opencode", "opencode.json", "opencode.jsonc"]);
    return Hook.around(session, { actionsOf, onCall }, async (hook) => {
      const { child, lines } = hook.start(programFor(session, hook), session.brief.prompt);
      let [text, answered] = ["", false];
      let error: { message: string; status?: number } | undefined;
      for await (const line of lines) {
        const event = eventSchema.safeParse(parseAgentJson(line)).data;
        if (event?.type === "step_start") {
          hook.requireLive();
          text = "";
        } else if (event?.type === "text") {
          text += event.part.text;
        } else if (event?.type === "tool_use") {
          hook.ran(line);
        } else if (event?.type === "step_finish") {
          const { input, output, reasoning, cache } = event.part.tokens;
          answered = true;
          await session.spent(priced(input + cache.read + cache.write, output + reasoning, event.part.cost));
        } else if (event?.type === "error") {
          const { name, data } = event.error;
          error = { message: data?.message ?? name, status: name === "ProviderAuthError" ? 401 : data?.statusCode };
        }
      }
      const { exit, timedOut, output } = await child.ended;
      if (timedOut) return undefined;
      if (exit === 0 && answered && !error) return outcomeOfText(answerKind(session.brief.phase), text);
      const { refusal } = hook;
      const failure = {
        status: error?.status ?? refusal?.status,
        retryAfterMs: refusal && retryAfterMs(refusal),
        message: error?.message ?? output.slice(-1000),
        answered,
      };
      return outcomeOfFailure(session, failure, "Run `opencode auth login`, or set the provider's key");
    });
  },
};
