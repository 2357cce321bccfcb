// Drives any program that speaks countersign's own protocol of JSON lines.
import { LIMITS } from "../../src/base/limits.js";
import { actionSchema, parseAgentJson, usageSchema } from "../../src/model/agent-output.js";
import { deny } from "../../src/model/findings.js";
import { type Harness, checkAnswer, describeFaults, getAnswerKind } from "./harness.js";

const TOO_LONG = `The line was longer than ${LIMITS.agentLineBytes / 2 ** 20} MiB, so it could not be read.`;

/** Masking shortens a line, so one that was cut need not have the limit's length. */
function isCutMessage(line: string): boolean {
  return line.length > LIMITS.agentLineBytes / 8 && line.trimStart().startsWith("{");
}

export const jsonl: Harness = {
  closing: ({ phase }) => `End with your ${getAnswerKind(phase)}.`,

  async run(session) {
    const child = session.launch({ argv: session.agent.command });
    const lines = child.lines();
    const say = (message: object): void => child.write(`${JSON.stringify(message)}\n`);
    say(session.brief);

    for await (const line of lines) {
      const message = parseAgentJson(line);
      if (!message && isCutMessage(line)) {
        // The agent may be waiting for an answer, so such a line is never passed over.
        const type = /"type"\s*:\s*"(\w+)"/.exec(line)?.[1];
        if (type === "action") say({ type: "decision", allow: false, reason: `${TOO_LONG} Split the call.` });
        else if (type === "question") say({ type: "answer", text: TOO_LONG });
        else if (type === undefined || type === getAnswerKind(session.brief.phase))
          return { kind: "failed", findings: [deny("protocol", TOO_LONG)] };
      }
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
