// Checks a library call's fields against the flags that its command declares, so that the two never differ.
import { InvalidArgumentError, type Option } from "commander";
import { BadInput, requireDefined } from "../../../src/base/errors.js";
import { suggest } from "../../../src/base/text/suggest.js";
import { collect, parseWholeNumber } from "../define.js";
import { buildProgram } from "../program.js";

function parseValue(option: Option, value: unknown): unknown {
  if (typeof value === "boolean" && !option.required) return value || undefined;
  if (option.isBoolean()) throw new InvalidArgumentError("Give true or false.");
  const parse: unknown = option.parseArg;
  if (parse === parseWholeNumber) return parseWholeNumber(typeof value === "number" ? `${value}` : "");
  const texts: unknown[] = parse === collect && Array.isArray(value) ? value : [value];
  if (!texts.every((text): text is string => typeof text === "string" && !text.includes("\0")))
    throw new InvalidArgumentError(parse === collect ? "Give a list of texts." : "Give a text.");
  // An empty list would be taken for a flag that was left out, which for `files` and `only` means everything.
  if (texts.length === 0 && ["files", "only"].includes(option.name()))
    throw new InvalidArgumentError("It is empty. Fill it in, or leave it out to allow all.");
  return texts.reduce<unknown>((earlier, text) => option.parseArg?.(text, earlier) ?? text, undefined);
}

/** Returns the options that the command would have got from the same flags. */
export function parseFields(name: string, fields: Record<string, unknown>): Record<string, unknown> {
  const command = buildProgram().commands.find((one) => one.name() === name);
  const flags = new Map(requireDefined(command, name).options.map((option) => [option.attributeName(), option]));
  const entries = Object.entries(fields).map(([field, value]): [string, unknown] => {
    const option = flags.get(field);
    if (!option) {
      const known = [...flags.keys(), "cwd", "signal", "onNotice", ...(name === "run" ? ["plan", "onEvent"] : [])];
      throw new BadInput(`${name} has no field "${field}". ${suggest(field, known, known.length)}`);
    }
    try {
      return [field, parseValue(option, value)];
    } catch (error) {
      if (!(error instanceof InvalidArgumentError)) throw error;
      throw new BadInput(`${name}: ${field} cannot be ${JSON.stringify(value).slice(0, 60)}. ${error.message}`);
    }
  });
  return Object.fromEntries(entries);
}
