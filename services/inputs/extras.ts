// Checks the config's `copy` and `link`, and converts their paths to the form that a run stores.
import fs from "node:fs";
import path from "node:path";
import { normaliseInsidePath } from "../../src/base/paths/globs.js";
import { createProblem } from "../../src/documents/document.js";
import type { Problem } from "../../src/documents/problems.js";
import type { Settings } from "../../src/model/settings.js";
import type { LoadedConfig } from "../config/config-file.js";
import { toRootRelative } from "../config/user-files.js";
import { Git } from "../git/git.js";
import { resolveConfigPath } from "./settings.js";

export async function gatherExtras(
  { config, document, folder }: LoadedConfig,
  root: string,
): Promise<{ extras: Pick<Settings, "copy" | "link">; problems: Problem[] }> {
  const extras: Pick<Settings, "copy" | "link"> = {};
  const problems: Problem[] = [];
  const isTracked = async (name: string): Promise<boolean> =>
    Boolean(await new Git(root).runOrUndefined(["ls-tree", "--name-only", "HEAD", "--", `:(literal)${name}`]));
  for (const key of ["copy", "link"] as const) {
    for (const [index, written] of (config[key] ?? []).entries()) {
      const addProblem = (message: string): void =>
        void problems.push(createProblem(document, [key, index], `${key} names ${written}, ${message}`));
      const name = normaliseInsidePath(toRootRelative(root, resolveConfigPath(folder, written)) ?? "..");
      if (name === undefined || name === ".")
        addProblem(
          "which is no path inside the repository. Paths are relative to the config; a file elsewhere can be read where it is.",
        );
      else if (!fs.existsSync(path.join(root, name)))
        addProblem("which does not exist. Create it, or remove this entry. Globs are not expanded.");
      else if (await isTracked(name))
        addProblem("which is committed, or holds files that are. Name only what git does not have.");
      else (extras[key] ??= []).push(name);
    }
  }
  return { extras, problems };
}
