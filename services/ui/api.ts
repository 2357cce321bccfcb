// Answers the page's requests. Each answer is a projection of the log.
import fs from "node:fs";
import { BadInput, requireDefined } from "../../src/base/errors.js";
import { clip } from "../../src/base/text/clip.js";
import type { Event } from "../../src/events/schema.js";
import { toTaskSlug } from "../../src/model/refs.js";
import { buildTaskDetail } from "../../src/projections/dashboard/detail.js";
import { buildOverview } from "../../src/projections/dashboard/overview.js";
import { type RunState, type TaskState, isLive, listTasks } from "../../src/state/state.js";
import { FileBlobs } from "../log/file-blobs.js";
import { isDriven } from "../nats/cluster-files.js";
import { listClusterMembers } from "../nats/members.js";
import { EventHistory } from "./event-history.js";
import type { Answers, Mark } from "./routes.js";
import type { RunSource } from "./run-source.js";

const HISTORIES_KEPT = 4;
const RECENT_EVENTS = 40;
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

  constructor(readonly source: RunSource) {}

  getHistory(run: string | null): EventHistory {
    const files = this.source.find(run ?? undefined);
    // A run that was deleted and made again is another log.
    const { ino, birthtimeMs } = fs.statSync(files.log);
    const identity = `${files.id} ${ino} ${birthtimeMs}`;
    const getHistory = this.#histories.get(identity) ?? new EventHistory(files);
    this.#histories.delete(identity);
    this.#histories.set(identity, getHistory);
    for (const old of [...this.#histories.keys()].slice(0, -HISTORIES_KEPT)) this.#histories.delete(old);
    return getHistory.catchUp();
  }

  #readStateAt(query: URLSearchParams): { events: Event[]; state: RunState } {
    const getHistory = this.getHistory(query.get("run"));
    return {
      events: getHistory.events,
      state: getHistory.getStateAt(query.has("at") ? Number(query.get("at")) : undefined),
    };
  }

  readonly #routes: Routes = {
    pulse: (query) => {
      const getHistory = this.getHistory(query.get("run"));
      const { files, events, damage } = getHistory;
      const driven = isLive(getHistory.getStateAt()) && isDriven(files);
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
      const { events, state } = this.#readStateAt(query);
      const earlier = events.slice(Math.max(0, state.seq - RECENT_EVENTS), state.seq - 1);
      return buildOverview(state, requireDefined(events[state.seq - 1], "the event"), earlier);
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
    task: (query) => {
      const { events, state } = this.#readStateAt(query);
      const task = findTaskByKey(state, query.get("task"));
      if (!task) return null;
      return buildTaskDetail(
        state,
        task,
        events.filter((event) => event.task === task.id && event.seq <= state.seq),
      );
    },
    blob: async (query) => {
      const name = query.get("name") ?? "";
      if (!/^[0-9a-f]{64}$/.test(name)) throw new BadInput("A blob is named by its SHA-256.");
      const content = await new FileBlobs(this.source.find(query.get("run") ?? undefined).blobs).get(name);
      return { text: clip(content.toString(), BLOB_CHARS) };
    },
    members: () => (this.source.repository ? listClusterMembers(this.source.repository.gitDir) : []),
  };

  /** Returns undefined if there is no such route. */
  answer(path: string, query: URLSearchParams): unknown {
    return Object.hasOwn(this.#routes, path) ? this.#routes[path as keyof Routes](query) : undefined;
  }
}
