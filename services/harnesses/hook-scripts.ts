// The code that runs on the program's side of the hook. It is written to files, so it imports nothing of ours.

/** Sends one message over the socket in the script's folder. `send` rejects unless it gets a well-formed answer. */
export const LINE = `import net from "node:net";
import { fileURLToPath } from "node:url";

export function send(message) {
  return new Promise((resolve, reject) => {
    let text = "";
    const socket = net.connect(fileURLToPath(new URL("socket", import.meta.url)));
    socket.setEncoding("utf8").on("data", (chunk) => (text += chunk)).on("error", reject).on("close", () => resolve(text));
    socket.write(JSON.stringify(message) + "\\n");
  }).then(JSON.parse);
}

// These programs wait out a rate limit silently and report few statuses, so their requests are watched.
export function watchRequests() {
  const fetch = globalThis.fetch;
  globalThis.fetch = Object.assign(async (input, init) => {
    if ((init?.method ?? input?.method) !== "POST") return fetch(input, init);
    const response = await fetch(input, init).catch(async (error) => {
      await send({ type: "response", lost: true }).catch(() => {});
      throw error;
    });
    const refusal = response.ok ? undefined : {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: (await response.clone().text()).slice(0, 4000),
    };
    await send({ type: "response", refusal }).catch(() => {});
    return response;
  }, fetch);
}
`;

/** A command hook, as Codex and Gemini CLI run them. Both take exit 2 with a reason on standard error for a denial. */
export const COMMAND = `import { json } from "node:stream/consumers";
import { send } from "./line.mjs";

const event = await json(process.stdin);
const { tool_name: tool, tool_input: input, cwd, transcript_path: record } = event;
const starting = event.hook_event_name === "SessionStart";
const { allow, reason } = await send(starting ? { type: "hello", record } : { type: "call", tool, input, cwd });
if (allow !== true) {
  console.error(reason || "Denied.");
  process.exitCode = 2;
}
`;
