// Shows a repository to the detectors of its setup and test commands.
import path from "node:path";
import type { Detected } from "../../src/plan/detect/project.js";
import { Git } from "../git/git.js";
import { listIfThere, readIfThere } from "../system/durable.js";
import { findProgram } from "../system/environment.js";

/** `root` may be a folder outside any repository, and then only its own entries count. */
export async function detectProjectCommands(root: string): Promise<Detected> {
  const { detectCommands } = await import("../../src/plan/detect-commands.js");
  const listing = await new Git(root).runOrUndefined(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const files = listing?.split("\0") ?? listIfThere(root);
  const known = new Set(files);
  return detectCommands({
    files,
    read: (file) => (known.has(file) ? readIfThere(path.join(root, file)) : undefined),
    hasProgram: (name) => findProgram(name) !== undefined,
  });
}
