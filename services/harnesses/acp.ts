// Drives any program that speaks the Agent Client Protocol. Only this harness loads the protocol's SDK.
import { RequestError, client } from "@agentclientprotocol/sdk";
import { toOneLine } from "../../src/base/text/escape.js";
import type { Outcome } from "../../src/protocol/messages.js";
import { UnusableAgent, greet, openSession, openStream } from "./acp-connection.js";
import { AcpTurns } from "./acp-turns.js";
import { explainHowToAsk } from "./calls.js";
import { classifyFailure, isConnectionError } from "./failures.js";
import { type Harness, PhaseOver, type Session, mayWrite } from "./harness.js";
import { textHarness } from "./text.js";

const DENIALS =
  "A call that is rejected or cancelled was denied by the audit, and its error reaches you only in the next message. If you need that error to go on, end your turn at once.\n\n";
const LOGIN = "Log in with its own program, list the folder that holds its login under `writable` in the config";

const LOGIN_REQUIRED = -32000;
/** The protocol has a code only for a missing login. Agents name other causes in their own words. */
const STATUS_IN_TEXT = /\b(?:status|statusCode|code|error|HTTP)\W{1,4}([45]\d\d)\b/i;
const CAUSES: [RegExp, number][] = [
  [/rate.?limit|too many requests|usage limit/i, 429],
  [/overloaded|service unavailable/i, 503],
  [/unauthori[sz]ed|authentication|invalid.{0,3}api.?key/i, 401],
  [/model not found|(unknown|invalid) model/i, 404],
];

function classifyError(session: Session, { code, message: title, data }: RequestError, answered: boolean): Outcome {
  const message = data === undefined ? title : `${title} ${JSON.stringify(data)}`;
  const lost = isConnectionError(message);
  const named = Number(STATUS_IN_TEXT.exec(message)?.[1]) || CAUSES.find(([words]) => words.test(message))?.[1];
  const status = code >= 400 && code < 600 ? code : (named ?? (code === LOGIN_REQUIRED ? 401 : undefined));
  return classifyFailure(session, { status: lost ? undefined : status, message, answered, lost }, LOGIN);
}

export const acp: Harness = {
  closing: (facts, continues) =>
    `${mayWrite(facts.phase) ? explainHowToAsk(facts) : ""}${continues ? "" : DENIALS}${textHarness.closing(facts, continues)}`,

  async greet(child) {
    const { agentInfo } = await greet(client().connect(openStream(child)).agent, child);
    const name = agentInfo ? toOneLine(`${agentInfo.name} ${agentInfo.version}`, 200) : "It";
    return `${name} speaks the Agent Client Protocol. Its login was not tried.`;
  },

  async run(session) {
    const child = session.launch({ argv: session.agent.command });
    const turns = new AcpTurns(session);
    let auditError: unknown;
    const connection = client()
      .onRequest("session/request_permission", ({ params }) =>
        turns.answerPermission(params).catch((error: unknown) => {
          // The phase ends with this error, and the call gets no answer.
          connection.close((auditError = error));
          throw error;
        }),
      )
      .connect(openStream(child, (params) => turns.takeUpdate(params)));
    try {
      const { agent } = connection;
      return await turns.run(agent, await openSession(agent, await greet(agent, child), session));
    } catch (error) {
      await turns.recordUsage();
      if (error instanceof RequestError) return classifyError(session, error, turns.answered);
      if (error instanceof UnusableAgent)
        return { kind: "trouble", message: `The agent ${session.brief.task.agent} ${error.message}` };
      if (error instanceof PhaseOver || !connection.signal.aborted || error === auditError) throw error;
      // The connection has closed, because the program has ended or ran out of time.
      return undefined;
    } finally {
      connection.close();
    }
  },
};
