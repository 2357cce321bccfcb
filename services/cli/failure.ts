import { BadInput, CannotGoOn, EXIT, describeError, getErrorCode } from "../../src/base/errors.js";

/** What to tell the user about an error that ended a command, and the exit code that goes with it. */
export function explainFailure(error: unknown): { message: string; exitCode: 2 | 4 } {
  if (error instanceof BadInput) return { message: error.message, exitCode: EXIT.badInput };
  const exitCode = EXIT.cannotGoOn;
  if (error instanceof CannotGoOn) return { message: error.message, exitCode };
  if (getErrorCode(error) !== undefined && error instanceof Error && "syscall" in error)
    return { message: `Cannot go on: ${error.message}. Nothing is lost: mend that, then try again.`, exitCode };
  const details = error instanceof Error ? error.stack : describeError(error);
  return { message: `countersign met a bug of its own. The log is intact.\n${details}`, exitCode };
}
