// Reads from a commit what decides which programs its gates can start.
import type { ProjectFiles } from "../../src/policies/missing-programs.js";
import type { Git } from "./git.js";
import { readFileAt } from "./objects.js";

/** Returns the scripts of the root's package.json. A file that is missing or malformed has none. */
export async function readPackageScripts(git: Git, tree: string): Promise<ProjectFiles["scripts"]> {
  const text = String((await readFileAt(git, tree, "package.json")) ?? "{}").trim();
  try {
    return { ...(JSON.parse(text) as { scripts?: object }).scripts };
  } catch {
    return {};
  }
}

export async function readProjectFiles(git: Git, tree: string): Promise<ProjectFiles> {
  const listing = await git.run(["ls-tree", "-r", "-z", "--name-only", "--full-tree", tree]);
  return { paths: listing.split("\0").filter(Boolean), scripts: await readPackageScripts(git, tree) };
}
