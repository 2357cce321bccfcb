// Audits one tool call of a built-in agent. A call may hold several actions, or be a question written as a command.
import type { Facts } from "../../src/briefs/facts.js";
import type { Action } from "../../src/model/agent-output.js";
import type { Answer } from "../../src/protocol/messages.js";
import type { Session } from "./harness.js";

// These programs cannot ask anything when they run unattended, but each shows its model why a call was denied.
const QUESTION = /^\s*countersign-ask\s+(["']?)(.+)\1\s*$/s;

/** Tells an agent how to ask a question, if the task has a model that answers questions. */
export function explainHowToAsk({ phase, task }: Facts): string {
  if (phase !== "execute" || task.model?.read === undefined) return "";
  return `If the plan leaves you in doubt, run \`countersign-ask "YOUR QUESTION"\` as a command on its own. It is not executed; the answer comes back as its error.\n\n`;
}

/** Allows the call only if each of its actions is allowed. */
export async function auditCall(session: Session, actions: readonly Action[]): Promise<Pick<Answer, "allow" | "text">> {
  for (const action of actions) {
    const question = action.tool === "Bash" ? QUESTION.exec(action.parameters)?.[2] : undefined;
    if (question !== undefined) return { allow: false, text: `Answer: ${await session.ask(question)}` };
    const answer = await session.audit(action);
    if (!answer.allow) return answer;
  }
  return { allow: true, text: "" };
}
