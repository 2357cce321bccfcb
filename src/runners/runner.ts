import type { TestRun } from "../model/named-tests.js";

/** All that is particular to one test runner. A runner leaves out the members that it has no use for. */
export interface TestRunner {
  name: string;
  /** Matches the paths of files that hold nothing but its config. */
  configFiles?: RegExp;
  /**
   * Reads its own part of a gate's output, which comes as lines without colours. The results of all runners add up,
   * so a line must be counted by one runner only.
   */
  readOutput?(lines: readonly string[]): RunnerOutput | undefined;
  /** Reads the names of its tests from its output, for a runner that writes no report of its own. */
  readRun?(lines: readonly string[]): TestRun | undefined;
  /**
   * For a file that holds its config among other things, returns the new text with the old config put back.
   * That is `after` itself if the config is unchanged, and undefined for a file that it does not read.
   */
  restoreConfig?(path: string, before: string, after: string): string | undefined;

  /** Its output is read only if no other runner has counted tests, because they may print the same lines. */
  isFallback?: boolean;
  /** Matches the words that start it in a command. It is tried at the start of each word. */
  command?: RegExp;
  /** Matches a step that is this runner itself, written without the program's folder and without wrappers. */
  invocation?: RegExp;
  /** Its named results come as JUnit XML. */
  writesJunit?: boolean;
  /** Matches the step, or one of `files` in its folder, if a failure may leave something out that its report cannot show. */
  stopsEarly?: { pattern: RegExp; files?: string[] };
  /** Matches a line of output that gives another reason to fail than a test, such as too little coverage. */
  otherCause?: RegExp;
  /** Matches a command that picks tests by their names, so that some tests in the files that it loads do not run. */
  nameFilter?: RegExp;
  /** Matches a command that runs no test on purpose, such as one that only lists them. */
  runsNothing?: RegExp;
  /** Matches its output when it was asked for a test that does not exist. */
  noSuchTest?: RegExp;

  /** The names of its programs. A new file with such a name could be run in their place. */
  programs?: string[];
  /** Matches the paths of other files that would be loaded in its place, or before it. */
  shadowFiles?: RegExp;
  /** Matches the paths of files that are its config only if the gate's commands mention its name. */
  sharedConfigFiles?: RegExp;
  /** Files of test code that count as its config when a changed line matches `line`. */
  hooks?: { files: RegExp; line: RegExp };
  /** Whether a new file at `path` keeps it from finding tests. `paths` are all the files of the tree. */
  hidesTests?(path: string, paths: readonly string[]): boolean;
  /** The keys of package.json that hold its config. */
  packageJsonKeys?: string[];
  /** Its npm packages, which a change could replace with a local copy. */
  npmPackages?: string[];
}

export interface RunnerCounts {
  passed?: number;
  failed?: number;
  /** Cases that were skipped, left to do, or expected to fail. */
  skipped?: number;
}

export interface RunnerOutput {
  /** What each of its summary lines counted. An entry without numbers says that no test ran. */
  counts: RunnerCounts[];
  /** Files that it counts as one test each, because they declared no case or exited first. */
  wholeFiles?: string[];
  /** The test target that it found up to date, and so did not run. */
  idleTarget?: string;
  /** It ran tests without counting them. */
  uncounted?: boolean;
}
