import { expect, test } from "vitest";
import { runTrials } from "../../../src/integrity/trials/trials.js";
import { analyseTexts } from "../../support/analysis.js";

test("each renamed test file is tried under its own new name, although the files share most of their lines", async () => {
  const write = (number) => `. ./a-long-prelude-that-every-test-has.sh\n[ $(f) = ${number} ]\n`;
  const before = { "tests/a.sh": write(1), "tests/b.sh": write(2) };
  const change = { "tests/a.sh": null, "tests/b.sh": null, "tests/old/a.sh": write(1), "tests/z.sh": write(2) };
  const end = (green) => ({ green, exitedZero: green, output: "", failed: 0, skipped: 0, wholeFiles: [] });
  // This stand-in for a gate runs tests/*.sh, and names no test.
  const run = async (kind, edits) => end(kind !== "planted" || edits.get("tests/old/a.sh")?.includes?.("= 1") === true);
  const runner = { gate: end(true), run, hiddenPasses: async () => true };
  const { findings } = await runTrials(await analyseTexts(before, change, {}), runner, {});
  expect(findings).toMatchObject([{ severity: "deny", message: expect.stringContaining("no longer runs tests/a.sh") }]);
});
