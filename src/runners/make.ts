import type { RunnerOutput, TestRunner } from "./runner.js";

const IDLE = /^g?make(?:\[\d+\])?: (?:['`](.+)' is up to date|Nothing to be done for ['`](.+)')\.$/;

export const make: TestRunner = {
  name: "make",
  readOutput,
  command: /make( run)? (test|nextest|check)/,
  programs: ["make"],
};

/** No test ran if make found a test target up to date and nothing else was printed. */
function readOutput(lines: readonly string[]): RunnerOutput | undefined {
  if (!lines.every((line) => /^(g?make\b|> |$)/.test(line))) return undefined;
  const targets = lines.flatMap((line) => IDLE.exec(line)?.slice(1).find(Boolean) ?? []);
  const idleTarget = targets.find((target) => /^[\w:-]*(test|check|spec|verify)[\w:-]*$/.test(target));
  return idleTarget === undefined ? undefined : { counts: [{}], idleTarget };
}
