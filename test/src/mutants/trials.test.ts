// How many mutants are tried, with a scripted gate and a scripted clock.
import { expect, test } from "vitest";
import { listMutants } from "../../../src/mutants/mutants.js";
import { tryMutants } from "../../../src/mutants/trials.js";
import { readSourceTexts } from "../../support/changed-sources.js";

const KNOWN_FAILURE = { name: "known", groups: [], status: "failed" };
const gate = { green: true, timedOut: false, tests: [KNOWN_FAILURE] };
const OUTCOMES = {
  survived: gate,
  caught: { ...gate, green: false, tests: [KNOWN_FAILURE, { ...KNOWN_FAILURE, name: "other" }] },
  hung: { green: false, timedOut: true },
  unbuilt: { ...gate, green: false },
};

async function tryLines(lines, fate, { budgetMs = 60_000, gateMs = 1000 } = {}) {
  const text = Array.from({ length: lines }, (_, index) => `const a${index} = b + c + d;`).join("\n");
  const { sources } = await readSourceTexts({}, { "a.js": text });
  const timeouts = [];
  let spent = 0;
  const run = async (_path, _text, timeoutMs) => {
    timeouts.push(timeoutMs);
    spent += fate === "hung" ? timeoutMs : gateMs;
    return OUTCOMES[fate];
  };
  return {
    ...(await tryMutants(listMutants(sources), { budgetMs, gate, gateMs, readSpentMs: () => spent, run })),
    timeouts,
  };
}

test("seven mutants are enough", async () => {
  const { findings, notes } = await tryLines(20, "caught");
  expect([findings, notes]).toEqual([[], ["Tried 7 mutants of the changed lines: 7 caught, 0 survived."]]);
});

test("a line is named once, with what was changed, and gets no more mutants", async () => {
  const { findings, timeouts } = await tryLines(1, "survived");
  expect(timeouts).toHaveLength(1);
  expect(findings).toMatchObject([
    {
      rule: "untested",
      severity: "warn",
      path: "a.js",
      line: 1,
      actual: expect.stringContaining("`+` is changed to `-`"),
    },
  ]);
});

test("a mutant that hangs is stopped soon, and counts as caught", async () => {
  const { notes, timeouts } = await tryLines(1, "hung");
  expect([notes, timeouts]).toEqual([[expect.stringContaining("2 caught")], [5000, 5000]]);
});

test("mutants that do not build are not counted as caught, and their runs are bounded (I11)", async () => {
  expect((await tryLines(20, "unbuilt")).notes).toEqual([
    expect.stringContaining("0 caught, 0 survived, 10 did not build"),
  ]);
});

test("no mutant starts that the budget has no time for, and one that it cuts short is not counted", async () => {
  expect((await tryLines(20, "caught", { budgetMs: 3500 })).notes).toEqual([
    expect.stringMatching(/^Tried 3 .* was spent/),
  ]);
  expect((await tryLines(20, "hung", { budgetMs: 7000 })).notes).toEqual([expect.stringMatching(/^Tried 1 mutant /)]);
});

test("a gate that is slower than the budget gets no mutant, and a note says so", async () => {
  const { notes, timeouts } = await tryLines(3, "caught", { gateMs: 90_000 });
  expect([notes, timeouts]).toEqual([[expect.stringContaining("too slow")], []]);
});
