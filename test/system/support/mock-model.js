// A MOCK model: it serves scripted turns on loopback while one command runs. Start it in a network namespace.
// Usage: node mock-model.js PORT SCRIPT.json REQUESTS.jsonl COMMAND...
// The script is a list of entries, and the first whose `when` texts are all in the request or its headers is played:
//   { when, turns, served? }            the turns in order, from the last message that has the last `when` text
//   { when, status, headers?, body? }   that very response; without a body, the API's usual error
// A turn with `drop` breaks its response off, after `busy` responses that ask for a retry at once. In a turn with `find`,
// FOUND stands for that pattern's last match in the request.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { buffer } from "node:stream/consumers";
import { PROTOCOLS } from "./mock-protocols.js";

const [port, scriptFile, requestsFile, program, ...args] = process.argv.slice(2);
const script = JSON.parse(fs.readFileSync(scriptFile, "utf8"));
let answers = 0;

function chooseTurn(entry, protocol, body, text) {
  const messages = protocol.messages(body);
  const start = messages.findLastIndex((message) => JSON.stringify(message).includes(entry?.when.at(-1)));
  const turn = entry?.turns[messages.slice(start + 1).filter(protocol.isAnswer).length] ?? { text: "Finished." };
  if (!turn.find) return turn;
  return JSON.parse(JSON.stringify(turn).replace("FOUND", text.match(new RegExp(turn.find, "g"))?.at(-1)));
}

const server = http.createServer(async (request, response) => {
  const { url, headers } = request;
  const text = (await buffer(request)).toString();
  const whole = `${url} ${JSON.stringify(headers)} ${text}`;
  const entry = script.find(({ when }) => when.every((one) => whole.includes(one)));
  const protocol = request.method === "POST" ? PROTOCOLS.find(({ serves }) => serves(url)) : undefined;
  const body = protocol && JSON.parse(text);
  const model = protocol?.model(body, url);
  fs.appendFileSync(requestsFile, `${JSON.stringify({ url, headers, model, text })}\n`);

  if (!protocol || entry?.status) {
    const { status = 404, body: own } = entry ?? {};
    response.writeHead(status, { "content-type": "application/json", ...entry?.headers });
    return response.end(JSON.stringify(own ?? protocol?.error(status, `The mock refuses ${model}.`) ?? {}));
  }
  const turn = chooseTurn(entry, protocol, body, text);
  if (turn.busy-- > 0) return response.writeHead(503, { "retry-after-ms": "1" }).end();
  const served = entry?.served ?? model;
  response.writeHead(200, { "content-type": "text/event-stream", "openai-model": served });
  if (turn.drop) return response.write(": begun\n\n", () => setTimeout(() => request.socket.destroy(), 100));
  for (const event of protocol.events(turn, `answer${++answers}`, served, body)) {
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
});
// Codex tries a WebSocket first, and does not retry it after this response.
server.on("upgrade", (_, socket) => socket.end("HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n"));
await once(server.listen(Number(port), "127.0.0.1"), "listening");

const [code] = await once(spawn(program, args, { stdio: "inherit" }), "exit");
process.exit(code ?? 1);
