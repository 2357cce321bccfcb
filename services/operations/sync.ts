// Writes a run's progress into its plan's files, and pins the run to the new text.
import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { BadInput, CannotGoOn, describeError } from "../../src/base/errors.js";
import { listSome } from "../../src/base/text/clip.js";
import { quoteForShell, toOneLine } from "../../src/base/text/escape.js";
import { decodeText } from "../../src/documents/decode.js";
import { applyEdits } from "../../src/documents/edits.js";
import { Problems, selectErrors } from "../../src/documents/problems.js";
import { withSuggestion } from "../../src/model/suggestion.js";
import type { Plan } from "../../src/model/task.js";
import { parseBundle, serialiseBundle } from "../../src/plan/bundle.js";
import { type ItemOutcome, writeBack } from "../../src/plan/write-back.js";
import { getTaskStatus } from "../../src/projections/status.js";
import { type RunState, listTasks } from "../../src/state/state.js";
import { toCanonicalPath, toDisplayName } from "../config/user-files.js";
import type { Repository } from "../git/repository.js";
import { type RunInputs, gatherInputs } from "../inputs/inputs.js";
import { type PlanSource, readPlanSource } from "../inputs/plan-files.js";
import { findPlanFile, isPinnedText, readAsRunDoes } from "../inputs/plan-place.js";
import { FileBlobs } from "../log/file-blobs.js";
import { loadLog } from "../log/read.js";
import type { RunFiles } from "../log/store.js";
import { writeDurably } from "../system/durable.js";
import { identifyPerson, sendDecision } from "./decisions/send-decision.js";
import type { RunOptions } from "./options.js";
import { openPlannedRun } from "./records/open.js";

export interface Synced {
  /** The files that changed, the tasks that got a done mark and those that got an amendment. */
  files: string[];
  done: string[];
  amended: string[];
  /** The tasks that the plan marks done, though the run has reopened them and they are not. */
  stale: string[];
}

interface Rewrite {
  file: string;
  before: Buffer;
  after: Buffer;
}

export async function syncPlan(options: RunOptions): Promise<{ view: Synced; run: string }> {
  const { repository, files } = await openPlannedRun(options);
  const view = await rewritePlan(repository, files, options.cwd);
  if (view.stale.length > 0) {
    options.onNotice?.(
      `warning: marked done in the plan, but not done in the run ${files.id}: ${toOneLine(listSome(view.stale, 20), 2000)}. A new run would skip that work: remove the mark, then amend.`,
    );
  }
  return { view, run: files.id };
}

async function rewritePlan(repository: Repository, files: RunFiles, cwd: string): Promise<Synced> {
  const { state } = loadLog(files.log);
  const { source, flags } = state.started;
  const current = readAsRunDoes(state, readPlanSource(await findPlanFile(state, repository)));
  if (!isPinnedText(state, current)) {
    const name = toDisplayName(current.file, cwd);
    throw new BadInput(
      `${name} has changed since the run ${state.run} last read it, so nothing was written. Apply the changes, then sync again:\n` +
        `  countersign amend ${quoteForShell(name)} --run ${state.run}`,
    );
  }
  const config =
    state.settings.file !== undefined && fs.existsSync(state.settings.file) ? state.settings.file : undefined;
  const gather = (plan: PlanSource): Promise<RunInputs> =>
    gatherInputs(plan, { root: repository.root, config, flags, agentOptional: true });
  const before = await gather(current);
  const { edits, done, amended } = writeBack(before.read, collectOutcomes(state, before.plan), {
    run: state.run,
    date: formatToday(),
    time: new Date().toISOString(),
  });
  const rewrites = Array.from(edits, ([file, own]): Rewrite => {
    const bytes = fs.readFileSync(file);
    return { file: path.resolve(file), before: bytes, after: applyEdits(bytes, own) };
  });
  const marked = findMarkedTasks(before);
  const stale = listTasks(state)
    .filter(({ id, phase, spec }) => phase !== "done" && spec.omitted === undefined && marked.has(id))
    .map(({ id }) => id);
  if (rewrites.length === 0) return { files: [], done, amended, stale };

  const { text } = readAsRunDoes(state, { file: current.file, text: buildRewrittenText(current, rewrites) });
  const after = await gather({ ...current, text });
  requireSameTasks(before, after, done);
  const blob = await new FileBlobs(files.blobs).put(text);
  const pin = {
    source: { ...source, file: current.file, blob },
    plan: after.plan,
    was: source.blob,
    written: state.accepted.map(({ seq }) => seq),
  };
  await withRewritten(rewrites, async () =>
    sendDecision(files, { kind: "pin", by: await identifyPerson(repository), ...pin }),
  );
  return { files: rewrites.map(({ file }) => toDisplayName(file, cwd)), done, amended, stale };
}

/** Returns today's date in the local time zone. */
function formatToday(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

function collectOutcomes(state: RunState, written: Plan): Map<string, ItemOutcome> {
  const planned = new Map(written.tasks.map((task) => [task.id, task]));
  const wanted = new Map(planned);
  for (const { task, suggestion } of state.accepted) {
    const spec = wanted.get(task);
    if (spec) wanted.set(task, withSuggestion(spec, suggestion));
  }
  const running = listTasks(state).filter(({ spec }) => spec.omitted === undefined);
  return new Map(
    running.map((task) => {
      const old: Record<string, unknown> = planned.get(task.id) ?? {};
      const changed = Object.entries(wanted.get(task.id) ?? {}).filter(
        ([field, value]) => !isDeepStrictEqual(value, old[field]),
      );
      return [task.id, { status: getTaskStatus(task), commit: task.commit, amended: Object.fromEntries(changed) }];
    }),
  );
}

function buildRewrittenText(source: PlanSource, rewrites: readonly Rewrite[]): string {
  const texts = new Map(rewrites.map(({ file, after }) => [file, decodeText(file, after)]));
  const bundle = parseBundle(source.text);
  if (!bundle) return texts.get(source.file) ?? source.text;
  const folder = bundle.named === undefined ? source.file : path.dirname(source.file);
  const entries = Object.entries(bundle.files).map(
    ([name, text]) => [name, texts.get(path.join(folder, name)) ?? text] as const,
  );
  return serialiseBundle({ ...bundle, files: Object.fromEntries(entries) });
}

function findMarkedTasks({ plan }: RunInputs): Set<string> {
  return new Set(plan.tasks.filter(({ omitted }) => omitted === "done").map(({ id }) => id));
}

/**
 * Checks that the new text reads as the same tasks, with only the intended marks. A YAML anchor could copy a mark to
 * other tasks.
 */
function requireSameTasks(before: RunInputs, after: RunInputs, done: readonly string[]): void {
  const known = new Set(selectErrors(before.problems).map(({ message }) => message));
  const fresh = selectErrors(after.problems).filter(({ message }) => !known.has(message));
  const asMeant = isDeepStrictEqual(findMarkedTasks(after), new Set([...findMarkedTasks(before), ...done]));
  const listIds = ({ plan, format }: RunInputs): string[] => [format, ...plan.tasks.map(({ id }) => id)];
  if (fresh.length === 0 && asMeant && isDeepStrictEqual(listIds(before), listIds(after))) return;
  const cause = fresh.length > 0 ? `:\n${new Problems(fresh).message}\n` : ". ";
  throw new BadInput(
    `Nothing was written, because with the marks the plan would not read as the same tasks${cause}Mark them by hand, then amend.`,
  );
}

/** Writes the files, and puts them back if one cannot be written or the run does not take the new text. */
async function withRewritten(rewrites: readonly Rewrite[], pin: () => Promise<unknown>): Promise<void> {
  const save = (named: string, content: Buffer): void => {
    const file = toCanonicalPath(named);
    try {
      fs.accessSync(file, fs.constants.W_OK);
      const { mode } = fs.statSync(file);
      writeDurably(file, content);
      fs.chmodSync(file, mode);
    } catch (error) {
      throw new CannotGoOn(
        `${toDisplayName(file)} cannot be written: ${describeError(error)}. Mend that, then sync again.`,
      );
    }
  };
  const written: Rewrite[] = [];
  try {
    for (const rewrite of rewrites) {
      save(rewrite.file, rewrite.after);
      written.push(rewrite);
    }
    await pin();
  } catch (error) {
    for (const { file, before } of written) save(file, before);
    throw error;
  }
}
