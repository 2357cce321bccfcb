// Keeps a run's transcripts beside its log, as `transcripts/<hash of the task's id>/<job>.<attempt>.<phase>.jsonl`.
// A file has one entry a line and only grows, so a reader can follow it by its offset.
import fs from "node:fs";
import path from "node:path";
import { computeSha256 } from "../../src/base/hash.js";
import { LIMITS } from "../../src/base/limits.js";
import { type TranscriptEntry, type TranscriptLabel, transcriptEntrySchema } from "../../src/model/transcript.js";
import { readLogLines } from "../log/lines.js";
import type { RunFiles } from "../log/store.js";
import { listIfThere } from "../system/durable.js";

const FILE_NAME = /^(\d+)\.(\d+)\.([a-z]+)\.jsonl$/;
/** No entry that a worker of ours writes is longer than this. */
const ENTRY_BYTES = 8 * LIMITS.transcriptEntryChars;
/** A page spans about this much of a file at most, which is enough for several entries of any size. */
const PAGE_BYTES = 4 * ENTRY_BYTES;

/** Asks for the entries from an offset on, or for the latest ones. These end at `before`, or else where the file ends. */
export type PageRange = { offset: number } | { latest: number; before?: number };

export interface TranscriptPage {
  entries: TranscriptEntry[];
  /** The offset of the first entry, to pass as `before` for the page before this one. It is 0 if there is none. */
  start: number;
  /** The `offset` from which to read on. */
  next: number;
  /** The file's size. While `next` is smaller, there may be more to read at once. */
  size: number;
}

function parseEntry(line: string): TranscriptEntry | undefined {
  try {
    return transcriptEntrySchema.safeParse(JSON.parse(line)).data;
  } catch {
    // A crash tore the line, or the page began in the middle of it.
    return undefined;
  }
}

export class TranscriptStore {
  readonly folder: string;
  /** The number of the last entry that this process has stored, by job. */
  readonly #stored = new Map<number, number>();

  constructor(files: Pick<RunFiles, "folder">) {
    this.folder = path.join(files.folder, "transcripts");
  }

  /** Lists a task's transcripts, oldest first. A job is named by the `seq` of the event that ordered it. */
  list(task: string): TranscriptLabel[] {
    const labels = listIfThere(this.#locateTask(task)).flatMap((name) => {
      const [, job, attempt, phase] = FILE_NAME.exec(name) ?? [];
      return phase === undefined ? [] : { task, job: Number(job), attempt: Number(attempt), phase };
    });
    return labels.sort((a, b) => a.job - b.job);
  }

  /** Reads a page of whole entries. The time that it takes does not depend on the file's size. */
  read(label: TranscriptLabel, range: PageRange): TranscriptPage {
    const file = this.#locate(label);
    const size = fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    const to = Math.min(size, "offset" in range ? range.offset + PAGE_BYTES : (range.before ?? size));
    const from = "offset" in range ? range.offset : Math.max(0, to - PAGE_BYTES);
    const found: { entry: TranscriptEntry; start: number }[] = [];
    let next = from;
    for (const [line, end] of from < to ? readLogLines(file, from) : []) {
      const entry = parseEntry(line);
      if (entry) found.push({ entry, start: next });
      next = end;
      if (next >= to) break;
    }
    const kept = "latest" in range ? found.slice(Math.max(0, found.length - range.latest)) : found;
    return { entries: kept.map(({ entry }) => entry), start: kept[0]?.start ?? from, next, size };
  }

  /** Adds the entries that the file does not have yet, because a worker repeats a message until it is answered. */
  append(label: TranscriptLabel, entries: readonly TranscriptEntry[]): void {
    const file = this.#locate(label);
    try {
      const last = this.#stored.get(label.job) ?? this.#open(label);
      const fresh = entries.filter(({ number }) => number > last);
      const lines = fresh
        .map((entry) => `${JSON.stringify(entry)}\n`)
        .filter((line) => Buffer.byteLength(line) <= ENTRY_BYTES);
      if (fs.statSync(file).size < LIMITS.transcriptFileBytes) fs.appendFileSync(file, lines.join(""));
      this.#stored.set(label.job, fresh.at(-1)?.number ?? last);
    } catch {
      // Nothing is decided from a transcript, so one that cannot be written must not stop the run.
      this.#stored.delete(label.job);
    }
  }

  /** Copies the transcripts of the jobs that `wanted` accepts to another run's folder. */
  copyTo(other: TranscriptStore, wanted: (job: number) => boolean): void {
    for (const task of listIfThere(this.folder).filter((name) => /^[0-9a-f]+$/.test(name))) {
      for (const name of listIfThere(path.join(this.folder, task))) {
        if (!FILE_NAME.test(name) || !wanted(Number.parseInt(name))) continue;
        fs.cpSync(path.join(this.folder, task, name), path.join(other.folder, task, name));
      }
    }
  }

  /** Creates the file, or ends a line that an earlier orchestrator left torn. Returns the number of its last entry. */
  #open(label: TranscriptLabel): number {
    const { entries, next, size } = this.read(label, { latest: 1 });
    fs.mkdirSync(this.#locateTask(label.task), { recursive: true });
    fs.appendFileSync(this.#locate(label), next < size ? "\n" : "");
    return entries.at(-1)?.number ?? 0;
  }

  #locateTask(task: string): string {
    return path.join(this.folder, computeSha256(task).slice(0, 16));
  }

  #locate({ task, job, attempt, phase }: TranscriptLabel): string {
    return path.join(this.#locateTask(task), path.basename(`${job}.${attempt}.${phase}.jsonl`));
  }
}
