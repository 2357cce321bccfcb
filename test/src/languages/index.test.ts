import { expect, onTestFinished, test } from "vitest";
import { QUOTED_STRING, skipToken } from "../../../src/languages/engine/tokens.js";
import { LANGUAGES, findLanguage } from "../../../src/languages/index.js";
import type { Language } from "../../../src/languages/language.js";
import { analyseTexts } from "../../support/analysis.js";

test.each([
  ["a.tsx", "", "javascript"],
  ["bin/run", "#!/usr/bin/env bash\n", "shell"],
  ["a.py", "#!/bin/sh\n", "python"],
  ["notes.txt", "", undefined],
])("%s that starts with %j is %s", (path, text, name) => {
  expect(findLanguage(path, text)?.name).toBe(name);
});

/** Lua with busted, which writes a test as `it("name", function() ... end)`. */
const lua: Language = {
  name: "lua",
  matches: (path) => path.endsWith(".lua"),
  isTestFile: (path) => path.endsWith("_spec.lua"),
  lexicon: { comment: "--.*", string: QUOTED_STRING },
  readTests(tokens) {
    const cases = tokens.flatMap(({ text }, from) => {
      const title = tokens[from + 2];
      if (text !== "it" || title?.kind !== "string") return [];
      return { name: title.text.slice(1, -1), from, to: skipToken(tokens, from + 1), body: from + 7 };
    });
    return { cases, groups: [] };
  },
};

test("a language with only the required members notices a deleted test, and allows an added one", () => {
  const list = LANGUAGES as Language[];
  list.push(lua);
  onTestFinished(() => void list.pop());
  const adds = 'it("adds", function()\n  assert.are.equal(3, add(1, 2))\nend)\n';
  const multiplies = 'it("multiplies", function()\n  assert.are.equal(12, mul(3, 4))\nend)\n';
  const judge = (before, after) => analyseTexts({ "calc_spec.lua": before }, { "calc_spec.lua": after }).findings;

  expect(judge(adds + multiplies, adds)).toMatchObject([
    { message: expect.stringContaining('"multiplies" in calc_spec.lua is gone'), line: 4 },
  ]);
  expect(judge(adds, adds + multiplies)).toEqual([]);
});
