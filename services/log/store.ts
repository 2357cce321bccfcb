// Finds and lists a repository's runs.
import fs from "node:fs";
import path from "node:path";
import { LowSync } from "lowdb";
import { JSONFileSync } from "lowdb/node";
import { BadInput } from "../../src/base/errors.js";
import { suggest } from "../../src/base/text/suggest.js";
import { RUN_ID } from "../../src/model/refs.js";
import type { RunStatus } from "../../src/projections/status.js";
import type { TaskCounts } from "../../src/projections/task-counts.js";
import type { RunState } from "../../src/state/state.js";
import { listIfThere } from "../system/durable.js";
import { readUncheckedEvents } from "./lines.js";

export interface RunFiles {
  id: string;
  folder: string;
  log: string;
  blobs: string;
  /** The file of per-task records. It is derived from the log, so deleting it loses nothing. */
  records: string;
}

export function locateRunFiles(folder: string, id: string): RunFiles {
  const inside = (name: string): string => path.join(folder, name);
  return { id, folder, log: inside("events.jsonl"), blobs: inside("blobs"), records: inside("tasks.json") };
}

/** Whether a log is that of a conversation which the hook audited. Its damage is reported to whoever reads all of it. */
export function isConversation(log: string): boolean {
  try {
    const [first] = readUncheckedEvents(log);
    return first !== undefined && "conversation" in first.data;
  } catch {
    return false;
  }
}

/** What `runs` shows of a run's state. */
export interface RunSummary {
  live: boolean;
  status: RunStatus;
  tasks: TaskCounts;
  usage: RunState["usage"];
}

export interface IndexEntry {
  id: string;
  /** The plan's file. It is empty when the log's first event cannot be read. */
  plan: string;
  at: string;
  /** Distinguishes this log from a later one under the same id. */
  identity: string;
  /** `runs` keeps this here, and trusts it only while `checksum` matches the summary and the log. */
  summary?: RunSummary;
  checksum?: string;
}

export class RunStore {
  readonly folder: string;

  constructor(gitDir: string) {
    this.folder = path.join(gitDir, "countersign");
  }

  files(id: string): RunFiles {
    if (!RUN_ID.test(id)) {
      throw new BadInput(
        `"${id}" is no run id. Use up to 64 lower-case letters, digits, - and _, starting with a letter or digit.`,
      );
    }
    return locateRunFiles(path.join(this.folder, "runs", id), id);
  }

  has(id: string): boolean {
    return fs.existsSync(this.files(id).log);
  }

  /** Lists every run, oldest first. The folders say which runs exist, and the index only saves reading their logs. */
  list(): IndexEntry[] {
    const index = this.#openIndex([]);
    let known = new Map<string, IndexEntry>();
    try {
      index.read();
      known = new Map(index.data.map((entry) => [entry.id, entry]));
    } catch {
      // It is rebuilt below.
    }
    const ids = listIfThere(path.join(this.folder, "runs")).filter((id) => RUN_ID.test(id) && this.has(id));
    const entries = ids.map((id) => this.#readEntry(id, known.get(id))).sort((a, b) => a.at.localeCompare(b.at));
    if (known.size !== ids.length || entries.some((entry) => entry !== known.get(entry.id))) this.saveIndex(entries);
    return entries;
  }

  /** Writers take no lock. If one overwrites or damages what another wrote, the next reader rebuilds it from the logs. */
  saveIndex(entries: IndexEntry[]): void {
    try {
      this.#openIndex(entries).write();
    } catch {
      // A reader may lack the right to write.
    }
  }

  #openIndex(entries: IndexEntry[]): LowSync<IndexEntry[]> {
    return new LowSync(new JSONFileSync<IndexEntry[]>(path.join(this.folder, "index.json")), entries);
  }

  #readEntry(id: string, known: IndexEntry | undefined): IndexEntry {
    const { log } = this.files(id);
    const { ino, birthtimeMs, mtime } = fs.statSync(log);
    const identity = `${ino}/${birthtimeMs}`;
    if (known?.identity === identity && known.plan && [known.plan, known.at].every((one) => typeof one === "string"))
      return known;
    try {
      let plan = "";
      // A fork begins with another run's events, and dates from the first of its own.
      for (const { run, at, data } of readUncheckedEvents(log)) {
        if ("source" in data) plan = data.source.file;
        if (run === id) return { id, plan, at, identity };
      }
    } catch {
      // The damage is reported to whoever opens this run.
    }
    return { id, plan: "", at: mtime.toISOString(), identity };
  }

  /** Finds the run with this id, or the latest. A conversation is the default only if no run has a plan. */
  find(id: string | undefined): RunFiles {
    if (id !== undefined && this.has(id)) return this.files(id);
    const ids = this.list()
      .map((entry) => entry.id)
      .reverse();
    const latest = ids.find((one) => !isConversation(this.files(one).log)) ?? ids[0];
    if (latest === undefined)
      throw new BadInput("This repository has no run yet. Start one with: countersign run PLAN");
    if (id !== undefined) throw new BadInput(`This repository has no run "${id}". ${suggest(id, ids)}`);
    return this.files(latest);
  }
}
