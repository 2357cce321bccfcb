// Connects the SDK of the Agent Client Protocol to a running program, and opens a session in it.
import { type AnyMessage, type ClientContext, PROTOCOL_VERSION, type Stream } from "@agentclientprotocol/sdk";
import * as z from "zod";
import { LIMITS } from "../../src/base/limits.js";
import { toOneLine } from "../../src/base/text/escape.js";
import { isRecord } from "../../src/documents/document.js";
import { deny } from "../../src/model/findings.js";
import { setAwakeTimeout } from "../process/awake-timeout.js";
import { type Child, describeExit } from "../process/launch.js";
import { PhaseOver, type Session } from "./harness.js";

/** The program is not usable as an agent. The message continues a sentence that starts with the agent's name. */
export class UnusableAgent extends Error {}

/** It is long enough for a command such as `npx` to download the program first. */
const GREETING_MS = 120_000;

const greetingSchema = z.object({
  protocolVersion: z.number(),
  agentInfo: z.object({ name: z.string(), version: z.string() }).optional().catch(undefined),
  agentCapabilities: z
    .object({
      loadSession: z.boolean().nullish(),
      sessionCapabilities: z.object({ resume: z.unknown().optional() }).nullish(),
    })
    .catch({}),
});
type Greeting = z.infer<typeof greetingSchema>;

const openedSchema = z
  .object({
    sessionId: z.string().optional().catch(undefined),
    configOptions: z.array(z.object({ id: z.string(), category: z.string().nullish() })).catch([]),
    models: z.unknown().optional(),
  })
  .catch({ configOptions: [] });

function parseMessage(line: string): Record<string, unknown> | undefined {
  try {
    const message: unknown = JSON.parse(line);
    return isRecord(message) && message.jsonrpc === "2.0" ? message : undefined;
  } catch {
    // A line of this length was cut. Unless it is only an update, one side would wait for it until the timeout.
    const isCut = line.length > LIMITS.agentLineBytes / 8 && line.startsWith("{");
    if (!isCut || line.includes('"session/update"')) return undefined;
    const message = `The agent sent a message of more than ${LIMITS.agentLineBytes / 2 ** 20} MiB.`;
    throw new PhaseOver({ kind: "failed", findings: [deny("protocol", message)] });
  }
}

/**
 * Passes the program's messages, masked, to the SDK. The SDK would print an error for each log line, stray response and
 * update of a kind that it does not know. So the first two are left out, and updates go straight to `takeUpdate`.
 */
export function openStream(child: Child, takeUpdate?: (params: unknown) => void): Stream {
  const lines = child.lines()[Symbol.asyncIterator]();
  const awaited = new Set<unknown>();
  async function pull(controller: ReadableStreamDefaultController<AnyMessage>): Promise<void> {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const message = parseMessage(line.value);
      if (message?.method === "session/update") takeUpdate?.(message.params);
      else if (message && ("method" in message || awaited.delete(message.id)))
        return controller.enqueue(message as AnyMessage);
    }
    controller.close();
  }
  return {
    writable: new WritableStream({
      write(message) {
        if ("method" in message && "id" in message) awaited.add(message.id);
        child.write(`${JSON.stringify(message)}\n`);
      },
    }),
    // Nothing is read ahead, so an update cannot overtake the message before it.
    readable: new ReadableStream({ pull, cancel: () => void lines.return?.() }, { highWaterMark: 0 }),
  };
}

/**
 * Agrees on the protocol. It offers the agent neither files nor terminals: countersign would serve those from outside
 * the sandbox, while the agent's own tools run inside it.
 */
export async function greet(agent: ClientContext, child: Child): Promise<Greeting> {
  const clientCapabilities = { fs: { readTextFile: false, writeTextFile: false }, terminal: false };
  let late = false;
  const cancel = setAwakeTimeout(GREETING_MS, () => {
    late = true;
    void child.stop(0).catch(() => {});
  });
  const request = agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities });
  const response = await request.catch(() => undefined).finally(cancel);
  const greeting = greetingSchema.safeParse(response).data;
  if (greeting?.protocolVersion === PROTOCOL_VERSION) return greeting;
  if (greeting) {
    const versions = `version ${greeting.protocolVersion} of the Agent Client Protocol, and countersign speaks version ${PROTOCOL_VERSION}`;
    throw new UnusableAgent(`speaks ${versions}. Install a release of it that speaks that version.`);
  }
  child.closeInput();
  const result = await child.stop(LIMITS.exitGraceMs);
  const ending = describeExit({ ...result, timedOut: late || result.timedOut });
  const said = result.output.trim() && ` It said: ${toOneLine(result.output.slice(-1000), 1000)}`;
  throw new UnusableAgent(
    `did not answer in the Agent Client Protocol, and ${ending}. Its \`command\` may lack an argument such as \`--acp\` or \`acp\`.${said}`,
  );
}

/** Continues the attempt's conversation or starts one, and chooses the model. Returns the session's id. */
export async function openSession(agent: ClientContext, greeting: Greeting, session: Session): Promise<string> {
  const { conversation, cwd, brief } = session;
  const { loadSession, sessionCapabilities } = greeting.agentCapabilities;
  // Resuming is loading without the replay of the conversation.
  const reopen = sessionCapabilities?.resume ? "session/resume" : loadSession ? "session/load" : undefined;
  const place = { cwd, mcpServers: [] };
  const opened = openedSchema.parse(
    conversation.id === undefined
      ? await agent.request("session/new", place)
      : await agent.request<unknown>(reopen ?? "session/load", { ...place, sessionId: conversation.id }),
  );
  const sessionId = conversation.id ?? opened.sessionId;
  if (sessionId === undefined) throw new UnusableAgent("opened a session without an id. Try another release of it.");
  if (reopen) conversation.id = sessionId;

  if (brief.model === null) return sessionId;
  const option = opened.configOptions.find(({ id, category }) => category === "model" || id === "model");
  if (option) {
    await agent.request("session/set_config_option", { sessionId, configId: option.id, value: brief.model });
  } else if (opened.models) {
    // Agents that predate the protocol's options have this request instead.
    await agent.request("session/set_model", { sessionId, modelId: brief.model });
  } else {
    throw new UnusableAgent(
      `offers no choice of model, so it cannot be given ${brief.model}. Remove \`model\`, and name the model in the agent's \`command\`.`,
    );
  }
  return sessionId;
}
