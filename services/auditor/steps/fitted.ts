import type { AuditStepResult } from "../../../machines/auditor.js";
import { listSome } from "../../../src/base/text/clip.js";
import {
  AS_JAVASCRIPT,
  type ChangedSource,
  isNewDataFile,
  readDataFiles,
} from "../../../src/changed-source/sources.js";
import { Examples } from "../../../src/fitted/examples.js";
import { findSuspicions } from "../../../src/fitted/suspects.js";
import { trySuspicions } from "../../../src/fitted/trials.js";
import type { ChangeAnalysis } from "../../../src/integrity/analysis.js";
import { AS_BEFORE, type Edits } from "../../../src/integrity/tree.js";
import type { Evidence } from "../../../src/model/findings.js";
import type { GateJob } from "../../../src/protocol/messages.js";
import { loadParser } from "../../parser/parser.js";
import { readSources, runAlteredGate, toGateOutcome } from "../altered-gate.js";
import { type AuditContext, applyRuleLevels, getAuditJob, getProduct } from "../context.js";

/** Looks for source that was fitted to the tests. The gate runs again only for code that reads as if it were. */
export async function checkFitted(audit: AuditContext): Promise<AuditStepResult> {
  const job = getAuditJob(audit, "gate");
  const [analysis, gate] = [getProduct(audit, "analysis"), getProduct(audit, "gate")];
  const sources = await readSources(audit);
  let examples: Examples | undefined;
  const suspicions = await findSuspicions({
    ...sources,
    dataFiles: await readNewData(analysis),
    readExamples: async () => (examples = await readExamples(analysis)),
    objective: readObjective(job),
    commitMessages: job.commit_messages,
  });

  const evidence: Evidence[] = [];
  const request = { kind: "fitted", timeoutMs: 5 * gate.ending.ms + 30_000 };
  const undoAll: Edits = new Map(analysis.files.map(({ path }) => [path, AS_BEFORE]));
  const { findings, notes } = await trySuspicions(suspicions, examples?.tests ?? [], {
    gate: toGateOutcome(gate),
    runWithFile: (path, text) => runAlteredGate(audit, new Map([[path, text]]), request, evidence),
    runOnBase: () => runAlteredGate(audit, undoAll, { ...request, kind: "base" }, evidence),
  });
  if (sources.unread.length > 0)
    notes.push(`These files do not parse, so they were not checked for fitted source: ${listSome(sources.unread)}.`);
  return { findings: applyRuleLevels(audit, findings), evidence, notes };
}

async function readNewData({ files }: ChangeAnalysis): Promise<ChangedSource[]> {
  const data = files.filter((file) => file.role === "source" && isNewDataFile(file));
  return data.length > 0 ? readDataFiles(await loadParser([AS_JAVASCRIPT]), data) : [];
}

async function readExamples({ files, after, readNeighbours }: ChangeAnalysis): Promise<Examples> {
  const oldTexts = new Map(files.map(({ path, before }) => [path, before]));
  return new Examples([...after.values(), ...(await readNeighbours())], (path) => oldTexts.get(path));
}

/** The title of an audit only names its two commits, so it asks for nothing. */
function readObjective({ task, commit_messages }: GateJob): string {
  const title = commit_messages === undefined ? task.title : "";
  return [title, task.objective ?? "", ...task.acceptance, ...task.items.map((item) => item.title)].join("\n");
}
