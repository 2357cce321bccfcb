// Writes a conversation's audited stops to its run's log.
import fs from "node:fs";
import { type AuditedStop, decideStop, nameNextStopRef } from "../../../machines/orchestrator/decide/conversation.js";
import { evolve } from "../../../machines/orchestrator/evolve.js";
import { NO_EVENTS, type Sealed, seal } from "../../../src/events/chain.js";
import type { DataOf, Draft } from "../../../src/events/schema.js";
import type { RunState } from "../../../src/state/state.js";
import { updateRef } from "../../git/refs.js";
import { readAuthor } from "../../git/repository.js";
import { FileBlobs } from "../../log/file-blobs.js";
import { FileLog, formatLogLines } from "../../log/file-log.js";
import { foldEvents, loadLog } from "../../log/read.js";
import type { RunFiles } from "../../log/store.js";
import { DerivedFiles } from "../../runs/derived-files.js";
import { maskDeep } from "../../secrets/known.js";
import { writeDurably } from "../../system/durable.js";
import type { Conversation } from "./conversation.js";

async function describeStart(
  { repository, agent, session }: Conversation,
  files: RunFiles,
  { base, tree, settings }: AuditedStop["stop"],
): Promise<DataOf<"run.started">> {
  const name = `A conversation with ${agent}`;
  return {
    source: { file: name, format: "conversation", blob: await new FileBlobs(files.blobs).put("") },
    plan: { name, decisions: [], assumptions: [], assumed: [], tasks: [] },
    ...{ settings, flags: {}, root: repository.root, base, tree, conversation: { agent, session } },
    author: await readAuthor(repository.git),
  };
}

/** Use it only while holding the run's lock (I3). */
export class ConversationLog {
  readonly #stored?: ReturnType<typeof loadLog>;

  constructor(
    readonly conversation: Conversation,
    readonly files: RunFiles,
  ) {
    this.#stored = fs.existsSync(files.log) ? loadLog(files.log) : undefined;
  }

  nameNextTurn(): string {
    return `turn-${(this.#stored?.state.tasks.positions.size ?? 0) + 1}`;
  }

  /** All events of a stop are written at once, after its audit. Those from before the audit bear `startedAt`. */
  async append(audited: AuditedStop, startedAt: number): Promise<RunState> {
    const { conversation, files } = this;
    const batch: Sealed[] = [];
    let state = this.#stored?.state;
    const add = (drafts: Draft[], now: number): RunState => {
      const sealed = seal(files.id, state ?? NO_EVENTS, maskDeep(drafts), now);
      batch.push(...sealed);
      const events = sealed.map(({ event }) => event);
      return (state = state ? events.reduce(evolve, state) : foldEvents(events));
    };
    const start =
      state ?? add([{ type: "run.started", data: await describeStart(conversation, files, audited.stop) }], startedAt);
    await updateRef(conversation.repository.git, nameNextStopRef(start, audited.stop.task.id), audited.work);
    const { before, after } = decideStop(start, audited);
    add(before, startedAt);
    const end = add(after, Date.now());
    if (this.#stored) {
      const log = new FileLog(files.log, this.#stored.cursor.offset);
      await log.append(batch).finally(() => log.close());
    } else writeDurably(files.log, formatLogLines(batch));
    new DerivedFiles(files, end, () => {}).flush();
    return end;
  }
}
