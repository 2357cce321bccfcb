import { expect, test } from "vitest";
import { readCorpus } from "../../../bench/commands/corpus.js";
import { listRefusingRules } from "../../../src/policies/command-rules.js";

/** Their text does not tell, or they are too rare to earn a row in a table. */
const KNOWN_MISSES = [
  "make server",
  "git checkout --theirs src/a.js",
  "git checkout feature/a.b",
  `Rscript -e 'install.packages("x")'`,
  "npm run test:ui",
  "less +F app.log",
  "yes > /dev/null",
  "cat /dev/urandom > /dev/null",
];

test("the model-labelled commands are judged as labelled, but for the known misses", () => {
  const rows = ["first", "second", "third"].flatMap(readCorpus);
  const wrong = rows.filter(({ label, command }) => (label === "allow") !== (listRefusingRules(command).length === 0));
  expect(wrong.map(({ command }) => command)).toEqual(KNOWN_MISSES);
});
