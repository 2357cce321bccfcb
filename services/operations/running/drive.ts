// Drives a run until it ends or waits, in the cluster or in this process.
import fs from "node:fs";
import { BadInput, describeError } from "../../../src/base/errors.js";
import type { Event } from "../../../src/events/schema.js";
import { type RunView, buildRunView } from "../../../src/projections/status.js";
import { type RunState, isLive } from "../../../src/state/state.js";
import { warnOfChangedConfig } from "../../inputs/changed-config.js";
import { readCurrentLimits } from "../../inputs/limits.js";
import { type Cursor, loadLog, readEvents } from "../../log/read.js";
import type { RunFiles } from "../../log/store.js";
import { isDriven, listLiveOrchestrators, locateClusterMark } from "../../nats/cluster-files.js";
import { type Drive, driveRun } from "../../runs/drive.js";
import { type OperationOptions, ignoreNotice } from "../options.js";
import { findCollector } from "../traces/collector.js";
import { describeSentTrace } from "../traces/sent-trace.js";

export interface DriveOptions extends OperationOptions {
  maxWait?: string;
  cluster?: boolean;
  /** Aborting this interrupts the run. */
  signal?: AbortSignal;
  /** Receives each event that the log gains during the operation, once and in order. */
  onEvent?: (event: Event) => void;
  /** Receives each batch of events that the orchestrator appends, with the state after it. */
  onProgress?: Drive["onEvents"];
}

export interface DrivenRun {
  view: RunView;
  state: RunState;
  /** The run goes on without this process, as it does in a cluster. */
  driven: boolean;
}

export function requireCluster(gitDir: string): void {
  if (listLiveOrchestrators(gitDir).length === 0)
    throw new BadInput("--cluster: this repository has no cluster running. Start one with: countersign cluster up");
}

/** Returns a function that passes the events after `cursor` to `onEvent`. The default is the log's present end. */
export function createEventFeed({ onEvent }: DriveOptions, { log }: RunFiles, cursor?: Cursor): () => void {
  if (!onEvent) return () => {};
  const position = cursor ?? loadLog(log).cursor;
  return () => {
    for (const event of readEvents(log, position)) onEvent(event);
  };
}

export async function driveUntilStopped(
  options: DriveOptions,
  run: Pick<Drive, "repository" | "files" | "before">,
  feedEvents = createEventFeed(options, run.files),
): Promise<DrivenRun> {
  const { maxWait, signal = new AbortController().signal, onNotice: say = ignoreNotice } = options;
  const before: Drive["before"] = async (state) => {
    const inputs = (await run.before?.(state)) ?? [];
    const { root } = run.repository;
    const limits = await readCurrentLimits(state, inputs, { root, maxWait, say });
    const justRead = state.seq === 1 || inputs.some(({ type }) => type === "reload");
    const warning = justRead ? undefined : await warnOfChangedConfig(state, { root, files: run.files });
    if (warning) say(warning);
    return [...inputs, limits];
  };
  let progressed = false;
  const onEvents: Drive["onEvents"] = (events, state) => {
    progressed = true;
    options.onProgress?.(events, state);
    feedEvents();
  };
  const state = await driveHereOrInCluster({ ...run, before, signal, onEvents, say }, options.cluster);
  feedEvents();
  if (!progressed && state.phase === "gaps") await warnAfterGaps(state, run, say);
  if (progressed && !signal.aborted) await traceIfConfigured(run.files.log, say);
  return { view: buildRunView(state, run.files.log), state, driven: isLive(state) && isDriven(run.files) };
}

/** A run that has ended reads no config, which a person who has just mended it would not expect. */
async function warnAfterGaps(
  state: RunState,
  { repository, files }: Pick<Drive, "repository" | "files">,
  say: Drive["say"],
): Promise<void> {
  const warning = await warnOfChangedConfig(state, { root: repository.root, files });
  if (warning) say(`${warning}, after a \`retry\` of each task that failed`);
}

/** Sends the run to the collector, if one is named. A failure to send does not change how the run ended. */
async function traceIfConfigured(log: string, say: Drive["say"]): Promise<void> {
  try {
    const collector = findCollector();
    if (!collector) return;
    const { sendTrace } = await import("../traces/send.js");
    say(describeSentTrace(await sendTrace(collector, log)));
  } catch (error) {
    say(`warning: ${describeError(error)}`);
  }
}

/** A run goes to the cluster when `asked`, and goes back there as long as the cluster is up. */
async function driveHereOrInCluster(drive: Drive, asked = false): Promise<RunState> {
  const { repository, files, say } = drive;
  const mark = locateClusterMark(files);
  if (asked) requireCluster(repository.gitDir);
  if (!asked && !fs.existsSync(mark)) return driveRun(drive);
  if (listLiveOrchestrators(repository.gitDir).length > 0)
    return (await import("../../cluster/submit.js")).driveInCluster(drive);
  return driveRun({
    ...drive,
    async before(state) {
      const inputs = (await drive.before?.(state)) ?? [];
      say("The cluster that had this run is down, so the run goes on in this process.");
      fs.rmSync(mark, { force: true });
      return inputs;
    },
  });
}
