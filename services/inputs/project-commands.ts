// Shows a repository to the detectors of its setup and test commands.
import path from "node:path";
import type { Detected, Project } from "../../src/plan/detect/project.js";
import { Git } from "../git/git.js";
import { readFileAt } from "../git/objects.js";
import { readProjectFiles } from "../git/project-files.js";
import { listIfThere, readIfThere } from "../system/durable.js";
import { findProgram } from "../system/environment.js";

async function detectAmong(files: string[], read: Project["read"]): Promise<Detected> {
  const { detectCommands } = await import("../../src/plan/detect-commands.js");
  const known = new Set(files);
  return detectCommands({
    files,
    read: (file) => (known.has(file) ? read(file) : undefined),
    hasProgram: (name) => findProgram(name) !== undefined,
  });
}

/** `root` may be a folder outside any repository, and then only its own entries count. */
export async function detectProjectCommands(root: string): Promise<Detected> {
  const listing = await new Git(root).runOrUndefined(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  return detectAmong(listing?.split("\0") ?? listIfThere(root), (file) => readIfThere(path.join(root, file)));
}

/** Detects the commands as a commit has them. The detectors cannot wait, so they run again once their files are read. */
export async function detectCommandsAt(git: Git, commit: string): Promise<Detected> {
  const files = [...(await readProjectFiles(git, commit)).paths];
  const texts = new Map<string, string | undefined>();
  for (;;) {
    const unread = new Set<string>();
    const detected = await detectAmong(files, (file) => {
      if (!texts.has(file)) unread.add(file);
      return texts.get(file);
    });
    if (unread.size === 0) return detected;
    for (const file of unread) texts.set(file, (await readFileAt(git, commit, file))?.toString());
  }
}
