// The turns of one phase with an agent that speaks the Agent Client Protocol: its prompts, calls, words and usage.
import type { ClientContext, RequestPermissionRequest, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import * as z from "zod";
import { LIMITS } from "../../src/base/limits.js";
import { clip } from "../../src/base/text/clip.js";
import { readClosingBlock } from "../../src/briefs/closing-block.js";
import { describeAction } from "../../src/model/actions.js";
import type { Outcome } from "../../src/protocol/messages.js";
import { ToolCalls, notificationSchema, toolCallSchema } from "../../src/transcripts/readers/acp-updates.js";
import { mask } from "../secrets/known.js";
import { toAcpActions } from "./acp-actions.js";
import { auditCall } from "./calls.js";
import { readOutcomeFromText } from "./final-message.js";
import { type Session, getAnswerKind, mayWrite, refuseAnswer } from "./harness.js";

const MOST_TURNS = 20;
const NO_SINGLE_APPROVAL = "Your program offered no way to allow this call alone.";

const count = z.number().nonnegative().catch(0);
const tokensSchema = z.object({ inputTokens: count, outputTokens: count, thoughtTokens: count, totalTokens: count });
const endSchema = z
  .object({ stopReason: z.string(), usage: tokensSchema.optional().catch(undefined) })
  .catch({ stopReason: "end_turn" });

export class AcpTurns {
  /** Whether the model has said or done anything in this phase. */
  answered = false;
  #prompted = false;
  /** What the agent has said since it last started a call. */
  #words = "";
  /** The cost of the whole conversation, if the agent has named one since its usage was last recorded. */
  #cost?: number;
  /** The protocol's answer to a call has no place for a text, so these wait for the next prompt. */
  readonly #untold: string[] = [];
  #hasMessageFromPerson = false;
  readonly #calls = new ToolCalls();

  constructor(readonly session: Session) {}

  takeUpdate(params: unknown): void {
    const update = notificationSchema.safeParse(params).data?.update;
    // An agent that loads a conversation first repeats it.
    if (!update || !this.#prompted) return;
    if (update.sessionUpdate === "usage_update") {
      if (update.cost.currency === "USD") this.#cost = update.cost.amount;
      return;
    }
    if (update.sessionUpdate === "agent_thought_chunk") {
      // A thought parts two messages, and a label counts only at the start of a line.
      if (mayWrite(this.session.brief.phase) && !this.#words.endsWith("\n")) this.#words += "\n";
      return;
    }
    this.answered = true;
    if (update.sessionUpdate === "agent_message_chunk") {
      this.#words = (this.#words + update.content.text).slice(-LIMITS.agentLineBytes);
    } else {
      this.#calls.update(update);
      if (update.sessionUpdate === "tool_call") this.#words = "";
    }
  }

  /** Audits a call, and answers for that call alone. A lasting answer would keep later calls from the audit. */
  async answerPermission({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    [this.answered, this.#words] = [true, ""];
    const actions = toAcpActions(this.#calls.update(toolCallSchema.parse(toolCall)), this.session.cwd);
    const [approval, refusal] = ["allow_once", "reject_once"].map((kind) => options.find((one) => one.kind === kind));
    const { allow, text, told } = approval
      ? await auditCall(this.session, actions)
      : { allow: false, text: NO_SINGLE_APPROVAL, told: false };
    if (told) this.#hasMessageFromPerson = true;
    if ((told || !allow) && this.#untold.length < LIMITS.openCalls) {
      const call = clip(actions.map(describeAction).join(", "), 300);
      this.#untold.push(`${allow ? "Allowed" : "Not run"}: ${call}\n${text}`);
    }
    const chosen = allow ? approval : refusal;
    return { outcome: chosen ? { outcome: "selected", optionId: chosen.optionId } : { outcome: "cancelled" } };
  }

  /** Sends the brief. An agent that stops short after a denial is told the reason, and goes on. */
  async run(agent: ClientContext, sessionId: string): Promise<Outcome> {
    let text = this.session.brief.prompt;
    for (let turn = 1; ; turn++) {
      [this.#prompted, this.#words, this.#hasMessageFromPerson] = [true, "", false];
      const response = await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
      const { stopReason, usage } = endSchema.parse(response);
      await this.recordUsage(usage);
      const outcome = this.#readOutcome(stopReason);
      const stoppedShort = outcome.kind === "failed" || (outcome.kind === "report" && outcome.report.status !== "PASS");
      const goesOn = this.#hasMessageFromPerson || (stoppedShort && this.#untold.length > 0);
      if (!goesOn || turn === MOST_TURNS) return outcome;
      const answers = this.#untold.splice(0).join("\n\n");
      text = `These are the answers to your calls.\n\n${answers}\n\nGo on, and end as you were told to.`;
    }
  }

  /** Records a turn's tokens, and the cost that is new. */
  async recordUsage(tokens?: z.infer<typeof tokensSchema>): Promise<void> {
    const total = this.#cost;
    this.#cost = undefined;
    if (!tokens && !total) return;
    const { inputTokens = 0, outputTokens = 0, thoughtTokens = 0, totalTokens = 0 } = tokens ?? {};
    const output_tokens = outputTokens + thoughtTokens;
    // Some agents count cached input only in the total.
    const input_tokens = Math.max(inputTokens, totalTokens - output_tokens);
    // Programs report a cost of zero for a model whose price they do not know.
    const cost = total ? { input_tokens: 0, output_tokens: 0, cost_usd: total } : undefined;
    const cost_usd = cost && this.session.conversation.subtractEarlier(cost).cost_usd;
    await this.session.recordUsage({ input_tokens, output_tokens, cost_usd });
  }

  #readOutcome(stopReason: string): Outcome {
    const { phase, task } = this.session.brief;
    const kind = getAnswerKind(phase);
    // The words came in pieces, so they are masked again before a cut could leave half a secret (I12).
    this.#words = mask(this.#words);
    const said = clip(this.#words.trim(), LIMITS.excerptChars) || "no message";
    if (stopReason !== "end_turn")
      return refuseAnswer(kind, `a ${kind}`, `It stopped with the reason ${clip(stopReason, 100)}, after: ${said}`);
    if (!mayWrite(phase)) return readOutcomeFromText(kind, this.#words);
    const report = readClosingBlock(this.#words, task.gate);
    return report ? { kind: "report", report } : refuseAnswer(kind, "a last message with a line `STATUS: …`", said);
  }
}
