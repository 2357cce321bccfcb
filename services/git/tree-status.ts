// Tells quickly whether a working tree is as it was, without reading or storing any file.
import fs from "node:fs";
import { computeSha256 } from "../../src/base/hash.js";
import { listSome } from "../../src/base/text/clip.js";
import type { Repository } from "./repository.js";

export interface TreeStatus {
  /** It differs whenever the files do. It may also differ when they do not. */
  fingerprint: string;
  /** The commit that holds exactly these files, if nothing is uncommitted. */
  commit?: string;
  /** The uncommitted files that a commit in this repository could hold. */
  ownWork: string[];
  /** The submodules with uncommitted work, and the untracked folders that hold a repository of their own. */
  innerRepositories: string[];
}

const QUERY = [
  "status",
  "--porcelain=v2",
  "-z",
  "--branch",
  "--no-ahead-behind",
  "--no-renames",
  "--untracked-files=all",
  "--ignore-submodules=none",
];

/** The number of fields before the path, for a changed, an unmerged and an untracked entry. */
const FIELDS: Record<string, number> = { "1": 8, u: 10, "?": 1 };

/** git lists an untracked folder only if it is a repository. `S` marks a submodule, and `M` or `U` the work in it. */
const HAS_INNER_WORK = /^\? .*\/$|^1 .. S.(M|.U)/s;
const HAS_ONLY_INNER_WORK = /^\? .*\/$|^1 \.M S\./s;

const readName = (entry: string): string => entry.split(" ").slice(FIELDS[entry.charAt(0)]).join(" ");

function describeFile(root: string, entry: string): string {
  try {
    const { size, ino, mtimeMs, ctimeMs } = fs.lstatSync(
      Buffer.concat([Buffer.from(`${root}/`), Buffer.from(readName(entry), "latin1")]),
    );
    return `${entry} ${size} ${ino} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return entry;
  }
}

export async function readTreeStatus({ git, root }: Repository): Promise<TreeStatus> {
  // File names are bytes, which latin1 carries unchanged.
  const lines = (await git.runForBytes(QUERY)).toString("latin1").split("\0");
  const head = lines.map((line) => /^# branch\.oid (\w+)$/.exec(line)?.[1]).find(Boolean);
  const entries = lines.filter((line) => line.charAt(0) in FIELDS);
  const fingerprint = computeSha256([head, ...entries.map((entry) => describeFile(root, entry))].join("\0"));
  const decodeName = (entry: string): string => Buffer.from(readName(entry), "latin1").toString();
  const ownWork = entries.filter((entry) => !HAS_ONLY_INNER_WORK.test(entry)).map(decodeName);
  const innerRepositories = entries.filter((entry) => HAS_INNER_WORK.test(entry)).map(decodeName);
  return { fingerprint, commit: ownWork.length > 0 ? undefined : head, ownWork, innerRepositories };
}

export function explainInnerWork({ innerRepositories }: TreeStatus): string[] {
  if (innerRepositories.length === 0) return [];
  return [
    `Work inside a submodule or another repository is not audited: ${listSome(innerRepositories, 5)}. To judge it, run \`countersign audit\` there.`,
  ];
}
