// What reading a change reveals about its tests. The trials are chosen from this.
import type { Suite } from "./lexers/language.js";
import type { Finding } from "../model/findings.js";
import type { Task } from "../model/task.js";
import type { ChangedFile } from "./files.js";
import type { Reach } from "./test-config/reach.js";
import type { Edits, Tree } from "./tree.js";

export interface Suspect {
  file: ChangedFile;
  /** The line that made the file suspect. */
  line?: string;
}

export interface ChangeAnalysis {
  task: Task;
  tree: Tree;
  reach: Reach;
  files: ChangedFile[];
  findings: Finding[];
  /** The tests of the changed files. */
  before: Suite[];
  after: Suite[];
  /** How many old assertions now expect something else. */
  rewritten: number;
  /** Puts back the existing tests and fixtures. */
  oldTests: Edits;
  /** Removes the new tests and fixtures. */
  noNewTests: Edits;
  /** The changed files that may have altered what the old tests check. If there are none, the old tests are not run. */
  touched: string[];
  oldTestConfig: Edits;
  /** Changes that could keep a failing test from failing the gate. */
  suspects: Suspect[];
  /** Whether the repository had a test before the change. If not, there was nothing to weaken. */
  hadTests: () => boolean;
}
