// Before version 4.1, `bash -e` goes on after a `[[ ]]` or a `(( ))` that fails. macOS comes with version 3.2.

const COMMAND_START = String.raw`(?:^|[;&|\n]|[({)]\s|\b(?:then|else|do)\s)\s*`;
const TEST = String.raw`\[\[\s[^]{0,2000}?\s\]\]|\(\([^]{0,2000}?\)\)`;
const TEST_AS_COMMAND = new RegExp(`${COMMAND_START}(${TEST})`, "g");
/** The result is the whole command's, or is read by what follows. */
const RESULT_IS_USED = /^[\s;]*(#.*\s*)*($|&&|\|\||(then|do)\b)/;

/** Finds a test in a command whose failure would stop a newer bash, but not an old one. */
export function findOverlookedTest(command: string): string | undefined {
  for (const { 0: whole, 1: test, index } of command.matchAll(TEST_AS_COMMAND))
    if (!RESULT_IS_USED.test(command.slice(index + whole.length))) return test;
  return undefined;
}
