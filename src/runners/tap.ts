// The runners that print the Test Anything Protocol: tap, tape and bats.
import type { RunnerOutput, TestRunner } from "./runner.js";

export const tap: TestRunner = {
  name: "tap",
  configFiles: /(^|\/)\.taprc[^/]*$/,
  readOutput,
  isFallback: true,
  command: /tape?|bats/,
  programs: ["tap", "tape"],
  packageJsonKeys: ["tap"],
  npmPackages: ["tap", "tape"],
};

function readOutput(lines: readonly string[]): RunnerOutput | undefined {
  if (!lines.some((line) => /^1\.\.\d+/.test(line))) return undefined;
  const all = lines.filter((line) => /^(not )?ok\b/.test(line));
  const ran = all.filter((line) => !/# (skip|todo)/i.test(line));
  const failed = ran.filter((line) => line.startsWith("not")).length;
  return { counts: [{ passed: ran.length - failed, failed, skipped: all.length - ran.length }] };
}
