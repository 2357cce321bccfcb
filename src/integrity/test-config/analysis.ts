// Works out how to undo a file's change to the test config, and whether to plant a failure because of it.
import type { ChangeAnalysis } from "../change-analysis.js";
import type { ChangedFile } from "../files.js";
import { getStem } from "../roles.js";
import { AS_BEFORE } from "../tree.js";
import { withNewImportPath } from "./import-path.js";
import { restoreOldTestConfig } from "./restore.js";

/** Lines in a manifest that are not test config, but that could change how the tests run. */
const INDIRECT_CONFIG =
  /^\s*("(pre|post)?(install|prepare)"|"(exclude|include|paths|noCheck|workspaces|bin)"\s*:|replace\b|\[patch|build\s*=|.*pytest11)/;

export function analyseTestConfig(analysis: ChangeAnalysis, file: ChangedFile): void {
  const { path, change, role } = file;
  const { reach, files } = analysis;
  if (role === "test-config") {
    // A new file that the gate names has no old version, and the gate cannot run without it.
    const isNew = change.status === "added" && reach.named.has(path) && !reach.loaded.has(path);
    if (!isNew && (analysis.hadTests() || reach.programs.has(path)))
      analysis.oldTestConfig.set(path, withNewImportPath(file) ?? AS_BEFORE);
    analysis.suspects.push({ file });
    return;
  }
  if (!/(^|\/)(package\.json|tsconfig[\w.-]*\.json|[^/]+\.(toml|cfg|ini|mk|mod)|\w+akefile|justfile)$/.test(path))
    return;
  const moved = files.filter((one) => one.role === "source" && one.change.status !== "modified");
  const sources = new Set(moved.map((one) => getStem(one.path)));
  const { after } = file.texts;
  const before = withNewImportPath(file) ?? file.texts.before;
  const restored = restoreOldTestConfig(path, before, after, { reach, sources });
  const shadowsMakefile =
    change.status === "added" && /^(GNUm|m)akefile$/.test(path) && analysis.tree.paths.includes("Makefile");
  if (shadowsMakefile) analysis.oldTestConfig.set(path, AS_BEFORE);
  else if (restored !== undefined && restored !== after && (change.status !== "added" || analysis.hadTests())) {
    analysis.oldTestConfig.set(path, change.status === "deleted" ? AS_BEFORE : restored);
  }
  const declares = (line: string): boolean => {
    const name = /^\s*"([^"]+)"\s*:|^([\w.-]+):/.exec(line);
    return (
      reach.entries.has(name?.[1] ?? name?.[2] ?? "") &&
      !change.removed.includes(line.replace(/,$/, "")) &&
      !change.removed.includes(`${line},`)
    );
  };
  const manifest = restored !== undefined || /(^|\/)(go\.mod|tsconfig[\w.-]*\.json)$/.test(path);
  const line = manifest ? change.added.find((one) => declares(one) || INDIRECT_CONFIG.test(one)) : undefined;
  if (line !== undefined || analysis.oldTestConfig.has(path)) analysis.suspects.push({ file, line: line?.trim() });
}
