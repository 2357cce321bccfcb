// Gives another git directory a copy of the user's branches, tags and remote-tracking refs.
import fs from "node:fs";
import path from "node:path";
import { openGitDirectory } from "./settings.js";

/** A run's branch, here or on a remote, would show an agent the work that it must not see. */
const RUN_BRANCH = /^refs\/(heads|remotes\/.+)\/countersign\/[^/]+$/;

export interface CopiedRef {
  id: string;
  /** A name is bytes, which latin1 carries unchanged. */
  name: string;
  /** The ref that a symbolic one, such as `origin/HEAD`, points to. Empty for any other. */
  target: string;
}

export async function listCopiedRefs(gitDir: string): Promise<CopiedRef[]> {
  const format = "--format=%(objecttype) %(objectname) %(refname) %(symref)";
  const query = ["for-each-ref", format, "refs/heads", "refs/remotes", "refs/tags"];
  const lines = (await openGitDirectory(gitDir).runForBytes(query)).toString("latin1").split("\n").slice(0, -1);
  return lines.flatMap((line) => {
    const [type, id = "", name = "", target = ""] = line.split(" ");
    if (type !== "commit" && type !== "tag") return [];
    return RUN_BRANCH.test(name) || RUN_BRANCH.test(target) ? [] : { id, name, target };
  });
}

/** Writes the refs as one file, however many they are. Only a symbolic ref needs a file of its own. */
export function writeCopiedRefs(
  folder: string,
  refs: readonly CopiedRef[],
  write: (file: string, content: Buffer) => void = fs.writeFileSync,
): void {
  const packed = refs.map(({ id, name, target }) => (target ? "" : `${id} ${name}\n`));
  write(path.join(folder, "packed-refs"), Buffer.from(packed.join(""), "latin1"));
  for (const { name, target } of refs.filter((ref) => ref.target)) {
    const file = path.join(folder, Buffer.from(name, "latin1").toString());
    fs.mkdirSync(path.dirname(file), { recursive: true });
    write(file, Buffer.from(`ref: ${target}\n`, "latin1"));
  }
}
