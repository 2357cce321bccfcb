// Audits a turn that changed files, logs the verdict, and decides whether the agent goes back to work.
import { buildStopVerdict } from "../../../machines/orchestrator/decide/conversation.js";
import { HOOK_TIMEOUT_MS, type HookAnswer, MOST_REFUSALS } from "../../../src/agents/stop-hooks.js";
import { CannotGoOn } from "../../../src/base/errors.js";
import { formatDuration } from "../../../src/base/text/duration.js";
import { toOneLine } from "../../../src/base/text/escape.js";
import type { Config } from "../../../src/config/schema.js";
import { limitReport } from "../../../src/model/agent-output.js";
import { denies } from "../../../src/model/findings.js";
import { deniesKeys } from "../../../src/model/settings.js";
import { DEFAULT_TIMEOUT, type Task } from "../../../src/model/task.js";
import { type JudgedTurn, tellAgent, tellPerson } from "../../../src/projections/hook-answers.js";
import { formatCommand } from "../../../src/projections/next-steps.js";
import type { GateJob } from "../../../src/protocol/messages.js";
import { commitWorkingTree } from "../../checkouts/working-tree.js";
import { commitTree, readCommit } from "../../git/objects.js";
import { requireRecentGit } from "../../git/repository.js";
import { type TreeStatus, explainInnerWork } from "../../git/tree-status.js";
import { FileBlobs } from "../../log/file-blobs.js";
import { type RunFiles, RunStore } from "../../log/store.js";
import { lockRun } from "../../runs/hold.js";
import { maskDeep } from "../../secrets/known.js";
import { openLocalWorkspace } from "../../worker/workspace.js";
import { type AuditCommands, chooseCommands, detectForChange } from "../audit/commands.js";
import { loadBaseConfig } from "../audit/config.js";
import { ConversationLog } from "./conversation-log.js";
import type { Conversation, Memory, TreeRecord, Turn } from "./conversation.js";
import { explainIgnoredConfig } from "./ignored-config.js";
import { inspectTurn } from "./inspect-turn.js";

export interface TurnRequest extends Partial<AuditCommands> {
  conversation: Conversation;
  base: TreeRecord;
  turn: Turn;
  /** The working tree as the agent left it. */
  status: TreeStatus;
  /** The agent's last message. */
  said: string;
  signal: AbortSignal;
}

interface Outcome {
  answer: HookAnswer;
  next: Memory;
}

const DEADLINE_MS = HOOK_TIMEOUT_MS - 60_000;

/** The person's prompts are the objective. */
function buildTask(id: string, { conversation, turn }: TurnRequest, gate: string, { defaults = {} }: Config): Task {
  const objective = turn.prompts.join("\n\n");
  const { hidden_gate, diagnostics, changes_tests, timeout = DEFAULT_TIMEOUT } = defaults;
  return {
    ...{ id, title: toOneLine(objective, 80) || "A turn with no prompt", objective, agent: conversation.agent },
    ...{ gate, hidden_gate, diagnostics, changes_tests, timeout },
    ...{ needs: [], acceptance: [], items: [], mode: "direct", attempts: MOST_REFUSALS, allow_empty: true },
  };
}

async function auditTurn(request: TurnRequest, files: RunFiles): Promise<Outcome> {
  const { conversation, turn, status, signal } = request;
  const { repository } = conversation;
  const { git } = repository;
  const startedAt = Date.now();
  const warnings: string[] = [];
  const workspace = { ...openLocalWorkspace(repository, new FileBlobs(files.blobs)), publish: () => Promise.resolve() };
  const [base, ignored] = await Promise.all([
    readCommit(git, request.base.commit),
    explainIgnoredConfig(repository),
    requireRecentGit(git),
  ]);
  if (ignored) warnings.push(`warning: ${ignored}`);
  const source = { run: files.id, base: "the turn's base", setup: request.setup };
  const loaded = await loadBaseConfig(workspace, base, source, signal, (line) => warnings.push(line));
  const { config, settings: read, notes } = loaded;
  const unjudged = explainInnerWork(status);
  warnings.push(...[...notes, ...unjudged].map((note) => `note: ${note}`));
  const head = await commitWorkingTree(repository, deniesKeys(read.rulebook));
  const closed = { base: { fingerprint: status.fingerprint, commit: head.id } };
  if (head.tree === base.tree) {
    const [note] = unjudged;
    return { answer: note ? { systemMessage: toOneLine(`countersign: ${note}`, 1000) } : {}, next: closed };
  }
  if (head.tree === turn.refused?.tree) return { answer: { systemMessage: turn.refused.message }, next: closed };

  const log = new ConversationLog(conversation, files);
  const { gate, setup } = await chooseCommands({
    ...{ flags: request, config, detect: () => detectForChange(git, base.id, head.id) },
    cure: `Name one: countersign hook install ${conversation.agent} --gate COMMAND`,
  });
  const task = buildTask(turn.id ?? log.nameNextTurn(), request, gate, config);
  // Nobody set a size for the turn, and the agent's last message lists no files.
  const rules = { "diff-size": "off", ...read.rulebook.rules, report: "off" } as const;
  const settings = { ...read, rulebook: { ...read.rulebook, rules } };
  const report = limitReport({
    status: "PASS",
    summary: request.said,
    files_modified: [],
    files_created: [],
    concerns: [],
  });
  const work = await commitTree(git, { tree: head.tree, parent: base.id, message: `${task.id} of ${files.id}\n` });
  const job: GateJob = {
    ...{ kind: "gate", run: files.id, id: 1, slot: 0, head: base.id, ahead: [], approved: [] },
    ...{ settings, setup, known_failures: config.known_failures, work, report, task },
  };
  const { knownFailures, excuse, ...inspected } = await inspectTurn(workspace, job, base, signal);
  const stop = { task, base: base.id, tree: base.tree, settings, setup, known_failures: knownFailures };
  const audited = { stop, work, report, ...inspected };
  const state = await log.append(audited, startedAt);

  const judged: JudgedTurn = {
    ...{ verdict: buildStopVerdict(audited), inspection: inspected.last.inspection, excuse, warnings },
    otherRun: conversation.findOverlap(turn),
    showCommand: formatCommand(state, "show", task.id),
  };
  const refusals = turn.refusals + 1;
  if (!denies(judged.verdict.findings) || refusals >= MOST_REFUSALS)
    return { answer: { systemMessage: tellPerson(judged, "ended") }, next: closed };
  const refused = maskDeep({ tree: head.tree, message: tellPerson(judged, "stood by") });
  return {
    answer: { decision: "block", reason: tellAgent(judged), systemMessage: tellPerson(judged, "sent back") },
    next: { base: request.base, turn: { ...turn, id: task.id, refusals, refused } },
  };
}

export async function judgeTurn(request: TurnRequest): Promise<Outcome> {
  const { conversation } = request;
  const files = new RunStore(conversation.repository.gitDir).files(conversation.run);
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  const lock = lockRun(files);
  try {
    const { answer, next } = await auditTurn(
      { ...request, signal: AbortSignal.any([request.signal, deadline]) },
      files,
    );
    return { answer: maskDeep(answer), next };
  } catch (error) {
    if (!deadline.aborted) throw error;
    throw new CannotGoOn(`The audit took more than ${formatDuration(DEADLINE_MS)}. Give the hook a quicker gate.`);
  } finally {
    lock.release();
  }
}
