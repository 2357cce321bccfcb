// Drives any program that speaks countersign's own protocol of JSON lines.
import { actionSchema, parseAgentJson, usageSchema } from "../../src/model/agent-output.js";
import { type Harness, checkAnswer, describeFaults, getAnswerKind } from "./harness.js";

export const jsonl: Harness = {
  closing: ({ phase }) => `End with your ${getAnswerKind(phase)}.`,

  async run(session) {
    const child = session.launch({ argv: session.agent.command });
    const lines = child.lines();
    const say = (message: object): void => child.write(`${JSON.stringify(message)}\n`);
    say(session.brief);

    for await (const line of lines) {
      const message = parseAgentJson(line);
      switch (message?.type) {
        case "proposal":
        case "report":
        case "review":
        case "answer":
        case "plan":
          return checkAnswer(message.type, message);
        case "rate_limit": {
          const wait = Number(message.retry_after_ms);
          return { kind: "rate_limit", retry_after_ms: Number.isFinite(wait) ? wait : undefined };
        }
        case "action": {
          const { data, error } = actionSchema.safeParse(message);
          const answer = data
            ? await session.audit(data)
            : { allow: false, text: `Malformed action: ${describeFaults(error)}` };
          say({ type: "decision", allow: answer.allow, reason: answer.text });
          break;
        }
        case "question":
          say({ type: "answer", text: await session.ask(typeof message.text === "string" ? message.text : line) });
          break;
        case "usage": {
          const { data } = usageSchema.safeParse(message);
          if (typeof message.model === "string" && message.model) session.recordModel(message.model);
          if (data) await session.recordUsage(data);
        }
      }
    }
    return undefined;
  },
};
