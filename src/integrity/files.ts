// Sorts the files of a change into source, tests, fixtures and test config.
import { findLanguage } from "../languages/index.js";
import { TEST_FOLDER } from "../languages/test-paths.js";
import type { Change } from "../model/change.js";
import type { Task } from "../model/task.js";
import { RUNNERS, startsRunner } from "../runners/index.js";
import { listPatchEdits, undoEdits } from "./patch.js";
import { type FileRole, classifyFile, isShellScript, shadowsRunner } from "./roles.js";
import { type Reach, findReach } from "./test-config/reach.js";
import type { Tree } from "./tree.js";

export interface ChangedFile extends Change {
  role: FileRole;
  /** Its texts on the two sides of the change. A text is empty where the file does not exist. */
  before: string;
  after: string;
}

const SOURCE_FOLDER = /^(src|lib|app|cmd|pkg)\//;
const CHECK_NAME = /(^|[^a-z]|run)(tests?|specs?|checks?|verify|gate|smoke|e2e|ci|qa|assert)([^a-z]|$)/i;

export function sortFiles(task: Task, changes: readonly Change[], tree: Tree): { files: ChangedFile[]; reach: Reach } {
  const files = changes.map((change): ChangedFile => {
    const after = change.status === "deleted" ? "" : (tree.read(change.path) ?? "");
    const before = change.status === "added" ? "" : undoEdits(after, listPatchEdits(change));
    return { ...change, role: "source", before, after };
  });
  const byPath = new Map(files.map((file) => [file.path, file]));
  const reach = findReach([task.gate, task.hidden_gate ?? ""], (path) => {
    const file = byPath.get(path);
    return (file ? [file.before, file.after] : [tree.read(path) ?? ""]).filter(Boolean);
  });
  for (const file of files) file.role = configuresRunner(file, reach, tree) ? "test-config" : decideRole(file, reach);
  return { files, reach };
}

function configuresRunner({ path, status, added, removed, before }: ChangedFile, reach: Reach, tree: Tree): boolean {
  if (shadowsRunner(path) && (status === "added" || path.includes("node_modules/"))) return true;
  if (status === "added" && RUNNERS.some((runner) => runner.hidesTests?.(path, tree.paths))) return true;
  const lines = [...added, ...removed];
  if (RUNNERS.some(({ hooks }) => hooks?.files.test(path) && lines.some((line) => hooks.line.test(line)))) return true;
  if (SOURCE_FOLDER.test(path)) return false;
  const runsOthers = startsRunner(before) || /\bfor \w+ in .*(test|spec).*\*/.test(before);
  const isScript = isShellScript(path, before) || classifyFile(path) === "source";
  return reach.loaded.has(path) || (reach.programs.has(path) && isScript && runsOthers);
}

function decideRole(file: ChangedFile, reach: Reach): FileRole {
  const { path } = file;
  const role = classifyFile(path);
  const sharedWith = RUNNERS.find(({ sharedConfigFiles }) => sharedConfigFiles?.test(path));
  if (sharedWith && !reach.commands.some((command) => command.includes(sharedWith.name))) return "source";
  if (role !== "source") return isSourceInDisguise(file, role) ? "source" : role;
  if (isCheckScript(path, reach)) return "test";
  return reach.named.has(path) && /expect|golden|baseline/i.test(path) ? "fixture" : role;
}

/** Whether it is source with the name of a test or a fixture, such as src/ab-test.js or src/snapshots/store.js. */
function isSourceInDisguise({ path, before, after }: ChangedFile, role: FileRole): boolean {
  if (!findLanguage(path) || TEST_FOLDER.test(path) || /\.(test|spec)\.|__|test_?data/.test(path)) return false;
  const text = before || after;
  if (role === "fixture") return /\b(function|def|func|fn|class)\b|=>/.test(text);
  return (
    role === "test" && SOURCE_FOLDER.test(path) && !/assert|expect|should|\btesting\b|pytest|\btest[_(\]]/i.test(text)
  );
}

/** A program that the gate runs may be a check, or the very program that the task is about. Its name tells which. */
export function isCheckScript(path: string, reach: Reach): boolean {
  return reach.programs.has(path) && !SOURCE_FOLDER.test(path) && CHECK_NAME.test(path);
}

export function holdsInlineTests(path: string, text: string): boolean {
  return findLanguage(path)?.inlineTests?.test(text) ?? false;
}
