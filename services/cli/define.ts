// Declares commands. A declaration imports little, and a command's module loads only when the command runs.
import { type Command, InvalidArgumentError } from "commander";
import { parseDuration } from "../../src/base/text/duration.js";
import type { OperationOptions } from "../operations/options.js";
import { say } from "./output.js";

/** What every command's function receives, together with the command's own flags. */
export interface CommonOptions extends OperationOptions {
  json?: boolean;
}

/** A command's module exports this as its default. It resolves to the exit code, or to nothing for 0. */
type Handler = (options: never, ...args: never[]) => Promise<number | void> | number | void;

export interface Declaration {
  /** The name and the arguments, as commander writes them. */
  usage: string;
  summary: string;
  examples: string[];
  load: () => Promise<{ default: Handler }>;
  /** A command that is about a run takes `--run`. With "or file", it only reads, so `--log` may name a file instead. */
  aboutRun?: true | "or file";
}

export function define(parent: Command, { usage, summary, examples, load, aboutRun }: Declaration): Command {
  const command = parent.command(usage).description(summary);
  if (aboutRun) command.option("--run <id>", "the run (default: the latest)");
  if (aboutRun === "or file")
    command.option("--log <file>", "read this export or log; needs no repository", parseNonEmpty);
  command.addHelpText("after", `\nExamples:\n${examples.map((example) => `  countersign ${example}`).join("\n")}`);
  return command.action(async () => {
    const { default: handler } = await load();
    const options: CommonOptions = { ...command.optsWithGlobals(), cwd: process.cwd(), onNotice: say };
    process.exitCode = (await handler(options as never, ...(command.processedArgs as never[]))) ?? 0;
  });
}

export function parseWholeNumber(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

export function parseTimeSpan(text: string): string {
  if (/^0(ms|[smhd])?$/.test(text) || parseDuration(text) !== undefined) return text;
  throw new InvalidArgumentError("Give 0, or a time with its unit, such as 90s, 30m or 2h.");
}

export function parseNonEmpty(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It is empty. Give a value.");
  return text;
}

/** Collects the values of an option that may be given several times. */
export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, parseNonEmpty(text)];
}
