// The options that operations share. Each file directly in this folder holds one thing that a user can do.
//
// An operation never prints, exits or handles a signal. It throws BadInput or CannotGoOn, and it returns what its
// command prints with `--json`. If the command's text needs more than that, it returns that value as `view`, next to
// the rest. No file imports all the operations, so that a short command loads only its own code.
import path from "node:path";

export interface OperationOptions {
  /** The absolute path of the folder to work in. Relative paths in the other options start there. */
  cwd: string;
  /** Receives each warning and each line of progress. */
  onNotice?: (line: string) => void;
}

export interface RunOptions extends OperationOptions {
  /** The run's id. The default is the latest run. */
  run?: string;
}

export interface RecordOptions extends RunOptions {
  /** An export or a log file to read instead of a run of the repository. */
  log?: string;
}

export function ignoreNotice(): void {}

/** Returns the absolute path of a file that an option names, if the option is given. */
export function resolveOption(cwd: string, file: string | undefined): string | undefined {
  return file === undefined ? undefined : path.resolve(cwd, file);
}
