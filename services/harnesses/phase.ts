// Runs one phase, by an agent or by a task's `run` command, and says how it ended.
import path from "node:path";
import { findAgentSpec } from "../../src/agents/index.js";
import { CannotGoOn } from "../../src/base/errors.js";
import { LIMITS } from "../../src/base/limits.js";
import { clip } from "../../src/base/text/clip.js";
import { buildBrief } from "../../src/briefs/brief.js";
import type { Brief } from "../../src/briefs/facts.js";
import { type Told, listToldSections } from "../../src/briefs/prompt.js";
import { hasEvidence } from "../../src/model/agent-output.js";
import { deny } from "../../src/model/findings.js";
import { findAgent } from "../../src/model/settings.js";
import type { Outcome, PhaseJob } from "../../src/protocol/messages.js";
import { maskPieces } from "../../src/secrets/pieces.js";
import { type LaunchOptions, type ProcessResult, describeExit, runShell } from "../process/launch.js";
import { explainUnseenFiles } from "../sandbox/untracked-files.js";
import { mask } from "../secrets/known.js";
import { buildAgentEnvironment } from "../secrets/load.js";
import { AgentConversation, locateConversations } from "./conversation.js";
import { PhaseOver, getAnswerKind } from "./harness.js";
import { locateOutcome } from "./paths.js";
import { HARNESS_MODULES } from "./registry.js";
import { AgentSession, type SessionPorts } from "./session.js";

export interface PhaseOutput {
  outcome: Outcome;
  output: string;
  model?: string;
}

export async function runAgent(job: PhaseJob, launchOptions: LaunchOptions, ports: SessionPorts): Promise<PhaseOutput> {
  const store = locateConversations(path.dirname(ports.checkout.folder));
  const conversation = new AgentConversation(store, job, launchOptions.cwd, ports.extras.question !== undefined);
  let told: Told | undefined;
  try {
    const { brief, acted, ...output } = await runSession(job, launchOptions, ports, conversation);
    if (leadsToNextPhase(brief, output.outcome)) told = listToldSections(brief);
    // The program may have failed to load the conversation. If the cause is another, a fresh start meets it again.
    if (output.outcome.kind !== "trouble" || !conversation.told || acted) return output;
  } finally {
    if (told) conversation.keep(told);
    else conversation.discard();
  }
  return runAgent({ ...job, follows: undefined }, launchOptions, ports);
}

/** A proposal is followed by `execute` or by another round, and a pass without evidence by `evidence`. */
function leadsToNextPhase({ phase }: Brief, outcome: Outcome): boolean {
  if (outcome.kind === "proposal") return phase === "propose";
  return (
    phase === "execute" && outcome.kind === "report" && outcome.report.status === "PASS" && !hasEvidence(outcome.report)
  );
}

async function runSession(
  job: PhaseJob,
  launchOptions: LaunchOptions,
  ports: SessionPorts,
  conversation: AgentConversation,
): Promise<PhaseOutput & { brief: Brief; acted: boolean }> {
  const name = job.task.agent ?? "";
  const agent = findAgent(job.settings, name);
  if (!agent) throw new CannotGoOn(`The config has no agent "${name}". Mend it, then resume --reload.`);
  const harness = await HARNESS_MODULES[agent.harness]();

  const variables = await buildAgentEnvironment(job.settings, name, job.account);
  const { instructions, more_instructions } = ports.guidance;
  const extras = { ...ports.extras, instructions, more_instructions, told: conversation.told };
  const brief = buildBrief(job, { ...extras, closing: harness.closing });
  const inputs = { agent, account: job.account, variables, brief, harness, conversation, config: job.settings };
  const session = new AgentSession(inputs, launchOptions, ports);

  let outcome: Outcome | undefined;
  let result: ProcessResult | undefined;
  let graceMs: number = LIMITS.exitGraceMs;
  try {
    outcome = await harness.run(session);
  } catch (error) {
    // The program is stopped at once, so that an agent that waits for an answer cannot take its closed input for one.
    graceMs = 0;
    if (error instanceof PhaseOver) outcome = error.outcome;
    else if (!session.gone.aborted && !launchOptions.signal.aborted) throw error;
  } finally {
    result = await session.close(graceMs);
  }
  result &&= { ...result, output: maskPieces(result.output, mask) };
  // A program that countersign stopped has not failed, whatever it reports while it exits.
  if (launchOptions.signal.aborted && (outcome?.kind === "failed" || outcome?.kind === "trouble")) outcome = undefined;
  // A program that could have spent something and reported nothing is recorded with an unknown cost.
  const refused = outcome?.kind === "trouble" || outcome?.kind === "rate_limit";
  if (result && !session.counted && !refused && !findAgentSpec(agent.harness)?.freeUnlessReported) {
    await session.recordUsage({ input_tokens: 0, output_tokens: 0 });
  }
  if (!outcome && result && !launchOptions.signal.aborted) outcome = refuseMissingAnswer(job, "The agent", result);
  return {
    brief,
    acted: session.acted,
    outcome: locateOutcome(session, outcome ?? { kind: "stopped" }),
    output: result?.output ?? "",
    model: session.model,
  };
}

export async function runCommand(job: PhaseJob, command: string, launchOptions: LaunchOptions): Promise<PhaseOutput> {
  const result = await runShell(command, launchOptions);
  const { output } = result;
  if (launchOptions.signal.aborted) return { outcome: { kind: "stopped" }, output };
  if (result.exit !== 0 || result.timedOut) {
    const advice = explainUnseenFiles(launchOptions.sandbox, command, output);
    const told = { ...result, output: advice === undefined ? output : `${output}\n${advice}` };
    return { outcome: refuseMissingAnswer(job, "The run command", told, advice), output };
  }
  const validation = { command, output: `${clip(output, LIMITS.excerptChars)}\nexit 0`.trim() };
  const report = {
    status: "PASS" as const,
    summary: "",
    files_modified: [],
    files_created: [],
    concerns: [],
    validation,
  };
  return { outcome: { kind: "report", report }, output };
}

function refuseMissingAnswer(
  { task, phase, draft }: PhaseJob,
  who: string,
  result: ProcessResult,
  cure?: string,
): Outcome {
  const actual = `${describeExit(result)}\n${clip(result.output, LIMITS.excerptChars)}`.trimEnd();
  const expected = task.run !== undefined ? "exit 0" : `a ${getAnswerKind(draft ? "draft" : phase)}`;
  const finding = result.timedOut
    ? deny("timeout", `${who} ran out of time.`, { expected: `${expected} within ${task.timeout}`, actual })
    : deny("protocol", `${who} ${describeExit(result)}${task.run === undefined ? ` without ${expected}` : ""}.`, {
        expected,
        actual,
        exit: result.exit ?? undefined,
        cure,
      });
  return { kind: "failed", findings: [finding] };
}
