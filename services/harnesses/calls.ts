// Audits one tool call of a built-in agent. A call may hold several actions, or be a question written as a command.
import { findAgentSpec } from "../../src/agents/index.js";
import type { Facts } from "../../src/briefs/facts.js";
import type { Action } from "../../src/model/agent-output.js";
import { listRefusingRules } from "../../src/policies/command-rules.js";
import type { Answer } from "../../src/protocol/messages.js";
import { type Session, mayWrite } from "./harness.js";
import { PLAIN_READS_ADVICE, listPlainReads } from "./plain-reads.js";
import { toReadActions } from "./tool-actions.js";

// These programs cannot ask anything when they run unattended, but each shows its model why a call was denied.
const QUESTION = /^\s*countersign-ask\s+(["']?)(.+)\1\s*$/s;

/** Tells an agent how to ask a question, if the task has a model that answers questions. */
export function explainHowToAsk({ phase, task }: Facts): string {
  if (phase !== "execute" || task.model?.read === undefined) return "";
  return `If the plan leaves you in doubt, run \`countersign-ask "YOUR QUESTION"\` as a command on its own. It is not executed; the answer comes back as its error.\n\n`;
}

/** Returns the reads that a command stands for, where it would be refused as a command or is the only way to read. */
function convertToReads(session: Session, action: Action): Action[] | undefined {
  const { agent, brief } = session;
  const command = action.parameters;
  if (action.tool !== "Bash" || (mayWrite(brief.phase) && !findAgentSpec(agent.harness)?.readsWithCommands)) return;
  // A command such as `cat .env` is not turned into a read, so that the rule against it still refuses it.
  const files = listRefusingRules(command).length === 0 ? listPlainReads(command, session) : undefined;
  return files?.flatMap((file) => toReadActions(file, command));
}

/** Allows the call only if each of its actions is allowed. */
export async function auditCall(session: Session, actions: readonly Action[]): Promise<Omit<Answer, "stop">> {
  let approval: Omit<Answer, "stop"> = { allow: true, text: "" };
  for (const action of actions.flatMap((one) => convertToReads(session, one) ?? one)) {
    const question = action.tool === "Bash" ? QUESTION.exec(action.parameters)?.[2] : undefined;
    if (question !== undefined) return { allow: false, text: `Answer: ${await session.ask(question)}` };
    const answer = await session.audit(action);
    if (answer.allow && answer.told) approval = answer;
    if (answer.allow) continue;
    const mayOnlyRead = action.tool === "Bash" && !mayWrite(session.brief.phase);
    return mayOnlyRead ? { allow: false, text: `${answer.text}\n${PLAIN_READS_ADVICE}` } : answer;
  }
  return approval;
}
