#!/usr/bin/env node
import { CommanderError } from "commander";
import { BadInput, CannotGoOn, EXIT, describeError, getErrorCode } from "../../src/base/errors.js";
import { printJson, say } from "./output.js";
import { buildProgram } from "./program.js";

// If the reader closes the pipe, as `head` does, the run still goes on.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
// If a full disk has cut the output short, the exit code must say so.
process.stdout.once("error", (error: Error) => {
  if (!["ENOSPC", "EDQUOT", "EFBIG"].includes(getErrorCode(error) ?? "")) return;
  say(`The output was not written: ${error.message}. Free some space, then try again.`);
  process.once("exit", () => (process.exitCode = EXIT.cannotGoOn));
});

const program = buildProgram();
try {
  await program.parseAsync();
} catch (error) {
  const asked = error instanceof CommanderError && error.exitCode === 0;
  const badInput = error instanceof BadInput || error instanceof CommanderError;
  if (badInput || error instanceof CannotGoOn) {
    if (!(error instanceof CommanderError)) say(error.message);
  } else if (getErrorCode(error) !== undefined && error instanceof Error && "syscall" in error) {
    say(`Cannot go on: ${error.message}. Nothing is lost: mend that, then try again.`);
  } else {
    say(
      `countersign met a bug of its own. The log is intact.\n${error instanceof Error ? error.stack : describeError(error)}`,
    );
  }
  if (!asked) process.exitCode = badInput ? EXIT.badInput : EXIT.cannotGoOn;
  if (!asked && program.opts().json) printJson({ error: describeError(error) });
}
