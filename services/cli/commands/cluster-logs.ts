import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BadInput } from "../../../src/base/errors.js";
import { suggest } from "../../../src/base/text/suggest.js";
import { logFolder } from "../../cluster/local/record.js";
import { openRepository } from "../../git/repository.js";
import { listIfThere } from "../../system/durable.js";
import type { CommonOptions } from "../define.js";
import { print, printResult } from "../output.js";

const MOST_BYTES = 4 << 20;

interface Options extends CommonOptions {
  lines?: number;
  follow?: boolean;
}

export default async function logs(options: Options, wanted?: string): Promise<void> {
  if (options.follow && options.json) throw new BadInput("--json prints one value, so it cannot --follow. Drop one.");
  const folder = logFolder((await openRepository(process.cwd())).gitDir);
  const all = (): string[] => listIfThere(folder).map((file) => path.basename(file, ".log"));
  const chosen = (): string[] => all().filter((name) => !wanted || name === wanted || name.startsWith(`${wanted}-`));
  if (all().length === 0)
    throw new BadInput("This repository has had no cluster. Start one with: countersign cluster up");
  if (chosen().length === 0) throw new BadInput(`No process is called "${wanted}". ${suggest(wanted ?? "", all())}`);

  const offsets = new Map<string, number>();
  /** The whole lines that a log has gained since it was last read. */
  function newLines(name: string): string[] {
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
  const labelled = (name: string, lines: string[]): string[] => lines.map((line) => `${name.padEnd(14)} | ${line}`);

  const last = chosen().map((name) => ({ name, lines: newLines(name).slice(-(options.lines ?? 50)) }));
  printResult(
    options,
    () => ({ logs: last }),
    () => last.flatMap(({ name, lines }) => labelled(name, lines)).join("\n"),
  );
  while (options.follow && process.stdout.writable) {
    await sleep(200);
    for (const line of chosen().flatMap((name) => labelled(name, newLines(name)))) print(line);
  }
}
