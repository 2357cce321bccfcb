#!/usr/bin/env node
import { CommanderError } from "commander";
import { EXIT, describeError, getErrorCode } from "../../src/base/errors.js";
import { explainFailure } from "./failure.js";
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
  // Commander has printed its own message, or the help that was asked for.
  const isUsage = error instanceof CommanderError;
  if (!isUsage || error.exitCode !== 0) {
    const { message, exitCode } = explainFailure(error);
    if (!isUsage) say(message);
    process.exitCode = isUsage ? EXIT.badInput : exitCode;
    if (program.opts().json) printJson({ error: describeError(error) });
  }
}
