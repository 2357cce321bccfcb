// Answers the page's requests, from the run's log and what is stored beside it.
import fs from "node:fs";
import { BadInput, requireDefined } from "../../src/base/errors.js";
import { clip } from "../../src/base/text/clip.js";
import { type Event, objectId } from "../../src/events/schema.js";
import { toTaskSlug } from "../../src/model/refs.js";
import { collectAttempts } from "../../src/projections/attempts.js";
import { buildTaskDetail } from "../../src/projections/dashboard/detail.js";
import { type Moment, buildOverview } from "../../src/projections/dashboard/overview.js";
import { suggestStepsForRun } from "../../src/projections/next-steps.js";
import { type RunState, type TaskState, isLive, listTasks } from "../../src/state/state.js";
import { FileBlobs } from "../log/file-blobs.js";
import { isDriven } from "../nats/cluster-files.js";
import { listClusterMembers } from "../nats/members.js";
import { adviseOnRun } from "../operations/records/advice.js";
import { readTranscript } from "../operations/transcript.js";
import { EventHistory } from "./event-history.js";
import type { Activity, Answers, Mark } from "./routes.js";
import type { RunSource } from "./run-source.js";
import { SavedWork } from "./saved-work.js";

const HISTORIES_KEPT = 4;
const RECENT_EVENTS = 40;
const LATEST_ENTRIES = { activity: 4, transcript: 200 };
const BLOB_CHARS = 400_000;
const MARKS: Partial<Record<Event["type"], Mark["kind"]>> = {
  "task.landed": "done",
  "task.completed": "done",
  "attempt.failed": "failed",
  "task.rejected": "failed",
  "run.halted": "failed",
  "task.waiting": "waiting",
};

export function findTaskByKey(state: RunState, key: string | null): TaskState | undefined {
  return listTasks(state).find(({ id }) => toTaskSlug(id) === key);
}

type Routes = { [Path in keyof Answers]: (query: URLSearchParams) => Answers[Path] | Promise<Answers[Path]> };

export class Api {
  readonly #histories = new Map<string, EventHistory>();
  readonly #savedWork: SavedWork;

  constructor(readonly source: RunSource) {
    this.#savedWork = new SavedWork(source);
  }

  getHistory(run: string | null): EventHistory {
    const files = this.source.find(run ?? undefined);
    // A run that was deleted and made again is another log.
    const { ino, birthtimeMs } = fs.statSync(files.log);
    const identity = `${files.id} ${ino} ${birthtimeMs}`;
    const history = this.#histories.get(identity) ?? new EventHistory(files);
    this.#histories.delete(identity);
    this.#histories.set(identity, history);
    for (const old of [...this.#histories.keys()].slice(0, -HISTORIES_KEPT)) this.#histories.delete(old);
    return history.catchUp();
  }

  #readMoment(query: URLSearchParams): Moment & { history: EventHistory } {
    const history = this.getHistory(query.get("run"));
    const state = history.getStateAt(query.has("at") ? Number(query.get("at")) : undefined);
    const idle = state.seq === history.events.length && !(isLive(state) && isDriven(history.files));
    return { history, state, spans: history.timeline.spans, idle };
  }

  readonly #routes: Routes = {
    pulse: (query) => {
      const history = this.getHistory(query.get("run"));
      const { files, events, damage } = history;
      const driven = isLive(history.getStateAt()) && isDriven(files);
      return {
        run: files.id,
        runs: this.source.runs(),
        last: events.length,
        driven,
        readOnly: !this.source.repository,
        damage,
      };
    },
    overview: (query) => {
      const moment = this.#readMoment(query);
      const [{ events }, { state }] = [moment.history, moment];
      const earlier = events.slice(Math.max(0, state.seq - RECENT_EVENTS), state.seq - 1);
      return buildOverview(moment, requireDefined(events[state.seq - 1], "the event"), earlier);
    },
    advice: (query) => {
      const { state } = this.#readMoment(query);
      const git = this.source.repository?.git;
      return git ? adviseOnRun(git, state, suggestStepsForRun(state)) : { note: "", steps: [] };
    },
    course: (query) => {
      const { timeline, events } = this.getHistory(query.get("run"));
      return {
        spans: timeline.spans.map((span) => ({
          ...span,
          task: span.task === undefined ? undefined : toTaskSlug(span.task),
        })),
        marks: events.flatMap(({ seq, type }) => (MARKS[type] ? { seq, kind: MARKS[type] } : [])),
        until: Date.parse(requireDefined(events.at(-1), "the last event").at),
      };
    },
    task: async (query) => {
      const moment = this.#readMoment(query);
      const { history, state } = moment;
      const task = findTaskByKey(state, query.get("task"));
      if (!task) return null;
      const events = history.events.filter((event) => event.task === task.id && event.seq <= state.seq);
      const { labels, entries } = readTranscript(history.files, { task: task.id, latest: 1 });
      const callHasEnded = state.seq === history.events.length && entries[0]?.kind === "result";
      const attempts = await Promise.all(collectAttempts(events).map((one) => this.#savedWork.addPaths(one)));
      const detail = buildTaskDetail(moment, task, { events, attempts, callHasEnded });
      return { ...detail, transcripts: labels.filter(({ job }) => job <= state.seq) };
    },
    activity: (query) => {
      const { history, state } = this.#readMoment(query);
      const readLatest = ({ id: task, job }: TaskState): Activity[string] =>
        job === null ? [] : readTranscript(history.files, { task, job, latest: LATEST_ENTRIES.activity }).entries;
      const running = listTasks(state).filter(({ job }) => job !== null);
      return Object.fromEntries(running.map((task) => [toTaskSlug(task.id), readLatest(task)]));
    },
    transcript: (query) => {
      const { history, state } = this.#readMoment(query);
      const task = findTaskByKey(state, query.get("task"))?.id ?? "";
      const [job, before] = ["job", "before"].map((name) => Number.parseInt(query.get(name) ?? "") || undefined);
      const { entries, start } = readTranscript(history.files, {
        task,
        job,
        before,
        latest: LATEST_ENTRIES.transcript,
      });
      return { entries, start };
    },
    blob: async (query) => {
      const name = query.get("name") ?? "";
      if (!/^[0-9a-f]{64}$/.test(name)) throw new BadInput("A blob is named by its SHA-256.");
      const content = await new FileBlobs(this.source.find(query.get("run") ?? undefined).blobs).get(name);
      return { text: clip(content.toString(), BLOB_CHARS) };
    },
    work: async (query) => {
      const [base, work] = ["base", "work"].map((name) => objectId.safeParse(query.get(name)).data);
      if (!base || !work) throw new BadInput("Saved work is named by the ids of two commits.");
      return { text: clip(await this.#savedWork.readPatch({ base, work }), BLOB_CHARS) };
    },
    members: () => (this.source.repository ? listClusterMembers(this.source.repository.gitDir) : []),
  };

  /** Returns undefined if there is no such route. */
  answer(path: string, query: URLSearchParams): unknown {
    return Object.hasOwn(this.#routes, path) ? this.#routes[path as keyof Routes](query) : undefined;
  }
}
