// Turns what a command did into evidence, whether it ran just now or earlier.
import { type Evidence, countsAsPassed } from "../../src/model/findings.js";
import type { JobBase } from "../../src/protocol/messages.js";
import { judgeKnownFailures } from "../../src/runners/known-failures.js";
import type { Workspace } from "../worker/workspace.js";
import type { KeptResult } from "./kept-results.js";

export interface GateSetting {
  workspace: Workspace;
  job: JobBase;
  timeout: string;
  signal: AbortSignal;
}

export interface CommandResult extends KeptResult {
  evidence: Evidence;
  /** What to try, if it failed and may have missed a file of the user's. */
  advice?: string;
  /** Why the job's known failures do not cover its failure. */
  uncovered?: string;
}

/** The kinds of command that must exit 0 whatever failures are known, because they are not gates. */
const STRICT_KINDS = ["setup", "diagnostics", "kill criterion"];

export async function recordResult(
  { workspace: { blobs }, job, signal }: GateSetting,
  subject: Pick<Evidence, "kind" | "command" | "tree">,
  result: KeptResult,
): Promise<CommandResult> {
  signal.throwIfAborted();
  const { ending, runs } = result;
  const { kind, command, tree } = subject;
  const exit = ending.timedOut ? null : ending.exit;
  const evidence: Evidence = { kind, command, exit, output: await blobs.put(ending.output), tree, ms: ending.ms };
  if (runs.length > 0) evidence.tests = await blobs.put(JSON.stringify(runs));
  if (exit === 0 || !job.known_failures?.length || STRICT_KINDS.includes(kind)) return { ...result, evidence };
  const judged = judgeKnownFailures(result, job.known_failures);
  if ("reason" in judged) return { ...result, evidence, uncovered: judged.reason };
  return { ...result, evidence: { ...evidence, known_failures: judged.stillRed } };
}

/** Whether it exited 0, or failed only on known failures. */
export function hasPassed({ evidence }: CommandResult): boolean {
  return countsAsPassed(evidence);
}
