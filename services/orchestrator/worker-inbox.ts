// Receives workers' heartbeats, calls, transcripts and results for the orchestrator.
import * as z from "zod";
import { findTaskWithJob } from "../../machines/orchestrator/decide/decision.js";
import type { Input } from "../../machines/orchestrator/input.js";
import { buildJudgeRequest } from "../../machines/orchestrator/orders.js";
import { LIMITS } from "../../src/base/limits.js";
import {
  type Receipt,
  type Role,
  SUBJECTS,
  type WorkerMessage,
  judgeReplySchema,
  workerMessageSchemas,
} from "../../src/protocol/messages.js";
import type { RunState } from "../../src/state/state.js";
import type { Bus } from "../bus/bus.js";
import { TIMING } from "../system/clock.js";
import type { TranscriptStore } from "../transcripts/store.js";
import type { Dispatcher } from "./dispatcher.js";

// Every tool call passes these two schemas, so they are compiled.
const compiledJudgeReply = z.compile(judgeReplySchema);
const compiledMessages = { ...workerMessageSchemas, executor: z.compile(workerMessageSchemas.executor) };

interface WorkerInboxPorts {
  bus: Bus;
  dispatcher: Dispatcher;
  transcripts?: Pick<TranscriptStore, "append">;
  state(): RunState;
  submit(input: Input): Promise<unknown>;
}

type CallMessage = Extract<WorkerMessage, { type: "call" }>;

/** Answers the run's workers until the returned function is called. */
export function openWorkerInbox(ports: WorkerInboxPorts): () => void {
  const { bus, dispatcher } = ports;
  /** A repeat of a call that is still being judged waits for the same verdict. */
  const judging = new Map<string, Promise<void>>();

  async function logCall({ job, number, call }: CallMessage): Promise<void> {
    const state = ports.state();
    const task = findTaskWithJob(state, job);
    if (!task || number <= (task.attempt?.lastCall?.number ?? 0)) return;
    const request = call.kind === "action" ? buildJudgeRequest(state, task, call.action, call.checkout) : undefined;
    const timeoutMs = TIMING.requestMs + LIMITS.policyMs * state.settings.rulebook.policies.length;
    // If no auditor answers this throws, nothing is logged, and the worker asks again (I5).
    const verdict = request && compiledJudgeReply.parse(await bus.request(SUBJECTS.judge, request, timeoutMs));
    await ports.submit({ type: "call", job, number, call, findings: verdict?.findings });
  }

  async function answerCall(message: CallMessage): Promise<Receipt> {
    const key = `${message.job} ${message.number}`;
    const logged = judging.get(key) ?? logCall(message).finally(() => judging.delete(key));
    judging.set(key, logged);
    await logged;
    const task = findTaskWithJob(ports.state(), message.job);
    const last = task?.attempt?.lastCall;
    return { wanted: task !== undefined, answer: last?.number === message.number ? last.answer : undefined };
  }

  async function receive(role: Role, raw: unknown): Promise<Receipt> {
    const message: WorkerMessage = compiledMessages[role].parse(raw);
    const { own, wanted } = dispatcher.recordMessage(role, message);
    if (!own || message.type === "heartbeat") return { wanted };
    if (message.type === "transcript") {
      const label = dispatcher.findTranscriptLabel(message.job);
      if (label) ports.transcripts?.append(label, message.entries);
      return { wanted };
    }
    // What a job has spent counts, even as it is being stopped.
    if (message.type === "call") return wanted || message.call.kind === "usage" ? answerCall(message) : { wanted };
    await dispatcher.end(message.job, message);
    return { wanted: false };
  }

  const roles: Role[] = ["executor", "auditor"];
  const unsubscribers = roles.map((role) =>
    bus.serve(SUBJECTS.run(ports.state().run, role), (raw) => receive(role, raw)),
  );
  return () => unsubscribers.forEach((unsubscribe) => unsubscribe());
}
