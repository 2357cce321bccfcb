// Drives Claude Code over its stream-json protocol. Its permission prompt is the audit, so an unanswered call never
// runs.
import { randomUUID } from "node:crypto";
import path from "node:path";
import * as z from "zod";
import { type Action, type Usage, parseAgentJson } from "../../src/model/agent-output.js";
import { listIfThere } from "../system/durable.js";
import { isWithin, resolveLinks } from "../system/paths.js";
import { buildAnswerSchema, checkModelAnswer, nameAnswer } from "./answer-schemas.js";
import { auditCall, explainHowToAsk } from "./calls.js";
import { applySettings } from "./claude-settings.js";
import { type Failure, classifyFailure, classifyTimeout, isLongWait } from "./failures.js";
import {
  type Harness,
  PhaseOver,
  type Session,
  buildModelFlag,
  buildUsage,
  getAnswerKind,
  getsAllTools,
  refuseAnswer,
} from "./harness.js";
import {
  type ToolInput,
  getInputField,
  toBashActions,
  toGlobActions,
  toReadActions,
  toUnknownToolActions,
  toWriteActions,
} from "./tool-actions.js";

const READING = ["Read", "Glob", "Grep"];
const ALL_TOOLS = [...READING, "Write", "Edit", "Bash"];

const ENVIRONMENT = {
  // Otherwise `@/some/path` in a task's text sends that file to the model with no call to audit.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  // It keeps notes by the project's path, which in a sandbox is the user's own.
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  // An agent makes no commits, and the status of git would change the start of its prompt from phase to phase.
  CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: "1",
  // Each command is judged as if it started at the root, so a `cd` must not outlast its command.
  CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1",
};

const LOGIN = "Log in with `claude`, or set ANTHROPIC_API_KEY";

/** The HTTP status that each of its own error names stands for. */
const STATUSES: Record<string, number> = {
  rate_limit: 429,
  authentication_failed: 401,
  billing_error: 402,
  model_not_found: 404,
};

const tokens = z.number().default(0);
const tokensSchema = z
  .object({
    input_tokens: tokens,
    output_tokens: tokens,
    cache_read_input_tokens: tokens,
    cache_creation_input_tokens: tokens,
  })
  .transform((usage) => ({
    input_tokens: usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
    output_tokens: usage.output_tokens,
  }))
  .prefault({});

const modelTokensSchema = z.object({
  inputTokens: tokens,
  outputTokens: tokens,
  cacheReadInputTokens: tokens,
  cacheCreationInputTokens: tokens,
});

const requestSchema = z.object({
  type: z.literal("control_request"),
  request_id: z.string(),
  request: z.object({
    subtype: z.string(),
    tool_name: z.string().default(""),
    input: z.record(z.string(), z.unknown()).default({}),
  }),
});
const eventSchema = z.discriminatedUnion("type", [
  requestSchema,
  z.object({
    type: z.literal("assistant"),
    error: z.string().optional(),
    message: z.object({ id: z.string().default(""), model: z.string().optional(), usage: tokensSchema }),
  }),
  z.object({
    type: z.literal("system"),
    subtype: z.literal("api_retry"),
    attempt: z.number(),
    error_status: z.number().optional(),
    retry_delay_ms: z.number(),
  }),
  z.object({
    type: z.literal("rate_limit_event"),
    rate_limit_info: z.object({ status: z.literal("rejected"), resetsAt: z.number() }),
  }),
  z.object({
    type: z.literal("result"),
    subtype: z.string().default(""),
    result: z.string().default(""),
    api_error_status: z.number().optional(),
    structured_output: z.unknown().optional(),
    total_cost_usd: z.number().optional(),
    modelUsage: z.record(z.string(), modelTokensSchema).default({}),
  }),
]);

function buildArguments(session: Session): string[] {
  const { brief, conversation } = session;
  const tools = getsAllTools(brief.phase) ? ALL_TOOLS : READING;
  const opening = conversation.id === undefined ? "--session-id" : "--resume";
  return [
    ...["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
    ...[opening, (conversation.id ??= randomUUID())],
    // No settings file is read, so nothing in the repository can allow a call or add a hook.
    ...["--setting-sources", "", "--strict-mcp-config", "--settings", applySettings(session, tools)],
    ...["--permission-mode", "manual", "--permission-prompt-tool", "stdio", "--tools", tools.join()],
    ...["--json-schema", buildAnswerSchema(brief), ...buildModelFlag(brief)],
  ];
}

/** Lists the files and folders in which the program keeps this conversation and its long outputs. */
function listConversationFiles({ loginFolder, conversation }: Session): string[] {
  const projects = resolveLinks(path.join(loginFolder, "projects"));
  const listOwn = (folder: string): string[] =>
    (resolveLinks(`${folder}/`) === folder ? listIfThere(folder) : [])
      .filter((name) => path.parse(name).name === conversation.id)
      .map((name) => path.join(folder, name));
  return projects === undefined ? [] : listIfThere(projects).flatMap((name) => listOwn(path.join(projects, name)));
}

/** The result's `usage` leaves out compaction. `modelUsage` and the cost include it, and the earlier phases too. */
function readTotals({ modelUsage, total_cost_usd }: Extract<z.infer<typeof eventSchema>, { type: "result" }>): Usage {
  let [input, output] = [0, 0];
  for (const used of Object.values(modelUsage)) {
    input += used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens;
    output += used.outputTokens;
  }
  return buildUsage(input, output, total_cost_usd);
}

function toActions(tool: string, input: ToolInput): Action[] {
  if (tool === "Bash") return toBashActions(getInputField(input, "command"));
  if (tool === "Write" || tool === "Edit") return toWriteActions(tool, input, "file_path");
  if (tool === "Read") return toReadActions(getInputField(input, "file_path"));
  if (tool === "Glob") return toGlobActions(getInputField(input, "path"), getInputField(input, "pattern"));
  return tool === "Grep"
    ? toReadActions(getInputField(input, "path"), getInputField(input, "pattern"))
    : toUnknownToolActions(tool, input);
}

async function answerRequest(
  session: Session,
  { request_id, request }: z.infer<typeof requestSchema>,
): Promise<object> {
  if (request.subtype !== "can_use_tool") return { subtype: "error", request_id, error: "Not supported." };
  const { allow, text } = await auditCall(session, toActions(request.tool_name, request.input));
  return {
    subtype: "success",
    request_id,
    response: allow ? { behavior: "allow" } : { behavior: "deny", message: text },
  };
}

export const claude: Harness = {
  closing: (facts) => `${explainHowToAsk(facts)}Hand in ${nameAnswer(facts)} by calling the StructuredOutput tool.`,

  // The output of a command in the background is under /tmp, in a folder that has the conversation's id as its name.
  isOwnOutput: (session, file) =>
    listConversationFiles(session).some((folder) => isWithin(folder, file)) ||
    path.dirname(file).endsWith(`/${session.conversation.id}/tasks`),

  async run(session) {
    session.defer(() => listConversationFiles(session).forEach((file) => session.conversation.claim(file)));
    const kind = getAnswerKind(session.brief.phase);
    const child = session.launch({ argv: [...session.agent.command, ...buildArguments(session)], env: ENVIRONMENT });
    const lines = child.lines();
    const say = (message: object): void => child.write(`${JSON.stringify(message)}\n`);
    say({ type: "control_request", request_id: "start", request: { subtype: "initialize" } });
    say({ type: "user", message: { role: "user", content: session.brief.prompt } });

    // Only the final result has the cost. For a phase that is cut short, the tokens of its messages are reported.
    let usage: Usage | undefined;
    session.defer(() => usage && session.recordUsage(usage));
    let [lastMessage, error]: [string?, string?] = [];
    const failure: Failure = { message: "", answered: false };
    for await (const line of lines) {
      const event = eventSchema.safeParse(parseAgentJson(line)).data;
      if (event?.type === "control_request") {
        say({ type: "control_response", response: await answerRequest(session, event) });
      } else if (event?.type === "assistant") {
        const { id, model, usage: more } = event.message;
        error = event.error;
        if (error !== undefined || id === lastMessage) continue;
        [lastMessage, failure.answered, failure.lost] = [id, true, false];
        if (model) session.recordModel(model);
        usage = {
          input_tokens: (usage?.input_tokens ?? 0) + more.input_tokens,
          output_tokens: (usage?.output_tokens ?? 0) + more.output_tokens,
        };
      } else if (event?.type === "system") {
        // It would wait out a rate limit and retry a bad key for minutes. One retry is allowed, as it may renew a
        // login.
        const { error_status: status, retry_delay_ms: retryAfterMs, attempt } = event;
        failure.lost = status === undefined;
        if (status === 401 && attempt > 1)
          throw new PhaseOver(classifyFailure(session, { ...failure, status, message: "401" }, LOGIN));
        if (status === 429 && isLongWait(retryAfterMs))
          throw new PhaseOver({ kind: "rate_limit", retry_after_ms: retryAfterMs });
      } else if (event?.type === "rate_limit_event") {
        failure.retryAfterMs = event.rate_limit_info.resetsAt * 1000 - Date.now();
      } else if (event?.type === "result") {
        usage = session.conversation.subtractEarlier(readTotals(event));
        if (event.structured_output !== undefined) return checkModelAnswer(kind, event.structured_output);
        const message = event.result || event.subtype;
        if (error === undefined && failure.answered)
          return refuseAnswer(kind, `a ${kind} through the StructuredOutput tool`, message);
        return classifyFailure(
          session,
          {
            ...failure,
            status: STATUSES[error ?? ""] ?? event.api_error_status,
            lost: error === "server_error",
            message,
          },
          LOGIN,
        );
      }
    }
    const { timedOut, output } = await child.ended;
    if (timedOut) return classifyTimeout(failure.lost);
    return failure.answered ? undefined : classifyFailure(session, { ...failure, message: output.slice(-1000) }, LOGIN);
  },
};
