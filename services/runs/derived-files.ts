// Writes the files that are derived from a live run: the task records, the snapshot and `--ledger`. Each can be made
// again.
import fs from "node:fs";
import path from "node:path";
import { LowSync } from "lowdb";
import { JSONFileSync } from "lowdb/node";
import { BadInput, describeError } from "../../src/base/errors.js";
import type { Event } from "../../src/events/schema.js";
import { LEDGER_HEADING, formatLedgerEntry } from "../../src/projections/ledger.js";
import { buildTaskView } from "../../src/projections/status.js";
import { type RunState, listTasks } from "../../src/state/state.js";
import { readEvents } from "../log/read.js";
import type { RunFiles } from "../log/store.js";
import { readIfThere } from "../system/durable.js";
import { SNAPSHOT_FROM_BYTES, keepSnapshot } from "./status.js";

/** lowdb rewrites the whole file, so it is written at most this often. */
const RECORDS_EVERY_MS = 2000;

export function checkLedgerFile(file: string): void {
  const text = fs.statSync(file, { throwIfNoEntry: false })?.isDirectory() ? "a folder" : readIfThere(file);
  if (text && !text.startsWith(LEDGER_HEADING)) {
    throw new BadInput(`--ledger ${file} exists and is no ledger, so it is not overwritten. Name another file.`);
  }
}

export class DerivedFiles {
  #state: RunState;
  #timer?: NodeJS.Timeout;
  #complained = false;
  /** The log's length at the last snapshot. */
  #snapshotAt = 0;

  constructor(
    readonly files: RunFiles,
    state: RunState,
    readonly say: (line: string) => void,
  ) {
    this.#state = state;
    this.#withLedger((file) => {
      checkLedgerFile(file);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, Array.from(readEvents(files.log), formatLedgerEntry).join(""));
    });
  }

  add(events: readonly Event[], state: RunState): void {
    this.#state = state;
    this.#withLedger((file) => fs.appendFileSync(file, events.map(formatLedgerEntry).join("")));
    this.#timer ??= setTimeout(() => this.flush(SNAPSHOT_FROM_BYTES), RECORDS_EVERY_MS);
  }

  /** The snapshot is renewed only if the log has grown by `grownBy` bytes. */
  flush(grownBy = 0): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const records = { seq: this.#state.seq, tasks: listTasks(this.#state).map(buildTaskView) };
    try {
      new LowSync(new JSONFileSync<typeof records>(this.files.records), records).write();
      const { seq, hash } = this.#state;
      const offset = fs.statSync(this.files.log).size;
      if (offset < this.#snapshotAt + grownBy) return;
      this.#snapshotAt = offset;
      keepSnapshot(this.files.log, { state: this.#state, cursor: { seq, hash, offset } });
    } catch {
      // If the disk is full, the log will say so.
    }
  }

  #withLedger(write: (file: string) => void): void {
    const { ledger } = this.#state.started.flags;
    try {
      if (ledger !== undefined && !this.#complained) write(ledger);
    } catch (error) {
      this.#complained = true;
      this.say(`warning: ${describeError(error)} \`countersign ledger\` prints it at any time.`);
    }
  }
}
