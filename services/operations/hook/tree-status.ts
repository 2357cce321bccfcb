// Tells quickly whether a working tree is as it was, without reading or storing any file.
import fs from "node:fs";
import { computeSha256 } from "../../../src/base/hash.js";
import type { Repository } from "../../git/repository.js";

export interface TreeStatus {
  /** It differs whenever the files do. It may also differ when they do not. */
  fingerprint: string;
  /** The commit that holds exactly these files, if nothing is uncommitted. */
  commit?: string;
}

const QUERY = [
  "status",
  "--porcelain=v2",
  "-z",
  "--branch",
  "--no-ahead-behind",
  "--no-renames",
  "--untracked-files=all",
];

/** The number of fields before the path, for a changed, an unmerged and an untracked entry. */
const FIELDS: Record<string, number> = { "1": 8, u: 10, "?": 1 };

function describeFile(root: string, entry: string): string {
  const name = entry.split(" ").slice(FIELDS[entry.charAt(0)]).join(" ");
  try {
    const { size, ino, mtimeMs, ctimeMs } = fs.lstatSync(
      Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, "latin1")]),
    );
    return `${entry} ${size} ${ino} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return entry;
  }
}

export async function readTreeStatus({ git, root }: Repository): Promise<TreeStatus> {
  // File names are bytes, which latin1 carries unchanged.
  const lines = (await git.runForBytes([...QUERY, "--ignore-submodules=dirty"])).toString("latin1").split("\0");
  const head = lines.map((line) => /^# branch\.oid (\w+)$/.exec(line)?.[1]).find(Boolean);
  const entries = lines.filter((line) => line.charAt(0) in FIELDS);
  const fingerprint = computeSha256([head, ...entries.map((entry) => describeFile(root, entry))].join("\0"));
  return { fingerprint, commit: entries.length === 0 ? head : undefined };
}
