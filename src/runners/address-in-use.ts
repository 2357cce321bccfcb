// Recognises output which says that a server could not have its port.
import { stripVTControlCharacters } from "node:util";

const IN_USE = [
  /\bEADDRINUSE\b/,
  /(?<!mail )\baddress (is )?(already )?in use\b/i,
  /\bport\b.{0,20}\b(in use|already (allocated|used|taken))\b/i,
];
/** A line that reports a passed test. Its name may well mention the error that it tests. */
const PASSED_TEST = /^\s*([✓✔√]|ok \d|# Subtest:|--- PASS|=== RUN)|\bPASSED\b|\.\.\. ok$/;

/** Returns the first line that says so. */
export function findAddressInUse(output: string): string | undefined {
  const lines = stripVTControlCharacters(output).split(/\r?\n/);
  return lines.find((line) => IN_USE.some((words) => words.test(line)) && !PASSED_TEST.test(line))?.trim();
}
