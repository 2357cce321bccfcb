// A SCRIPTED agent that speaks the Agent Client Protocol. It notes each message that it gets in $OUT/acp.jsonl.
// Its script is a JSON file: { greeting?, opened?, errors?, turns }. `errors` has the error for a method. The first turn whose
// `when` is in the prompt is played, and each of its `steps` has some of: after, ask, update, write, say, print, exit, hang.
import fs from "node:fs";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const { greeting, opened, errors = {}, turns = [] } = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const notify = (update) => send({ method: "session/update", params: { sessionId: "s", update } });
const say = (text) => notify({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
let takeAnswer;

async function play(step) {
  while (step.after && !fs.existsSync(`${process.env.OUT}/${step.after}`)) await sleep(25);
  if (step.update) notify(step.update);
  if (step.ask) {
    const kinds = step.options ?? ["allow_always", "allow_once", "reject_always", "reject_once"];
    const options = kinds.map((kind) => ({ optionId: kind, name: kind, kind }));
    const params = { sessionId: "s", toolCall: { toolCallId: "call", ...step.ask }, options };
    send({ id: "ask", method: "session/request_permission", params });
    const answer = await new Promise((resolve) => (takeAnswer = resolve));
    if (!answer?.outcome.optionId?.startsWith("allow")) return;
  }
  if (step.write) fs.writeFileSync(step.write, "written\n");
  if (step.say) say(step.say);
  if (step.print) console.log(step.print);
  if (step.exit) process.exit(step.exit);
  if (step.hang) await new Promise(() => {});
}

async function answer(method, params) {
  if (errors[method]) return { error: errors[method] };
  if (method === "initialize") return { result: { protocolVersion: 1, ...greeting } };
  if (method === "session/load") say("STATUS: BLOCKED\nSUMMARY: This only repeats the conversation.\n");
  if (method !== "session/prompt") return { result: { sessionId: "s", ...opened } };
  const { steps = [], error, end } = turns.find(({ when = "" }) => params.prompt[0].text.includes(when));
  for (const step of steps) await play(step);
  return error ? { error } : { result: { stopReason: "end_turn", ...end } };
}

readline.createInterface({ input: process.stdin }).on("line", async (line) => {
  fs.appendFileSync(`${process.env.OUT}/acp.jsonl`, `${line}\n`);
  const { id, method, params, result } = JSON.parse(line);
  if (method === undefined) takeAnswer(result);
  else send({ id, ...(await answer(method, params)) });
});
