import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BadInput } from "../../src/base/errors.js";
import { suggest } from "../../src/base/text/suggest.js";
import { logFolder } from "../cluster/local/record.js";
import { openRepository } from "../git/repository.js";
import { listIfThere } from "../system/durable.js";
import type { OperationOptions } from "./options.js";

const MOST_BYTES = 4 << 20;
const POLL_MS = 200;

export interface ClusterLogsOptions extends OperationOptions {
  /** A process or a role. The default is every process. */
  name?: string;
  lines?: number;
  follow?: boolean;
}

export interface ProcessLog {
  name: string;
  lines: string[];
}

/** Yields the last lines of each process. With `follow`, it then yields the new lines until the caller stops. */
export async function* readClusterLogs(options: ClusterLogsOptions): AsyncGenerator<{ logs: ProcessLog[] }> {
  const { cwd, name: wanted } = options;
  const folder = logFolder((await openRepository(cwd)).gitDir);
  const listAll = (): string[] => listIfThere(folder).map((file) => path.basename(file, ".log"));
  const listChosen = (): string[] =>
    listAll().filter((name) => !wanted || name === wanted || name.startsWith(`${wanted}-`));
  if (listAll().length === 0)
    throw new BadInput("This repository has had no cluster. Start one with: countersign cluster up");
  if (listChosen().length === 0)
    throw new BadInput(`No process is called "${wanted}". ${suggest(wanted ?? "", listAll())}`);

  const offsets = new Map<string, number>();
  /** Returns the whole lines that a log has gained since it was last read. */
  function readNewLines(name: string): string[] {
    const handle = fs.openSync(path.join(folder, `${name}.log`), "r");
    try {
      const { size } = fs.fstatSync(handle);
      const read = offsets.get(name) ?? 0;
      const from = Math.max(read > size ? 0 : read, size - MOST_BYTES);
      const bytes = Buffer.alloc(size - from);
      fs.readSync(handle, bytes, 0, bytes.length, from);
      offsets.set(name, from + bytes.lastIndexOf(10) + 1);
      return bytes.toString().split("\n").slice(0, -1);
    } finally {
      fs.closeSync(handle);
    }
  }

  yield { logs: listChosen().map((name) => ({ name, lines: readNewLines(name).slice(-(options.lines ?? 50)) })) };
  while (options.follow) {
    await sleep(POLL_MS);
    yield { logs: listChosen().map((name) => ({ name, lines: readNewLines(name) })) };
  }
}
