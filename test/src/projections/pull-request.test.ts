import { expect, test } from "vitest";
import { disarmTitle } from "../../../src/base/text/code-host.js";
import { formatCode, formatSentence } from "../../../src/projections/report/markdown-text.js";
import { placeReport } from "../../../src/projections/report/pull-request.js";

const KEYWORD = /\b(close[sd]?|closing|fix(e[sd]|ing)?|resolv(e[sd]?|ing)|implement(s|ed|ing)?)\b/i;

test.each([
  "Closes #12",
  "fix: #12",
  "this FIXES team/app#12",
  "Resolved https://github.com/team/app/issues/12",
  "implementing issues #1, #2",
  "closing GH-12",
  "Fixes PROJ-12",
])("%j closes nothing as prose, as code or as a title", (text) => {
  for (const format of [formatSentence, formatCode, disarmTitle]) expect(format(text)).not.toMatch(KEYWORD);
  expect(disarmTitle(disarmTitle(text)).replace("\u2060", "")).toBe(text);
});

test.each(["Fix the parser", "Mail a@b.example", "prefix #12", "eslint --fix src/a.js"])(
  "the title %j stays",
  (text) => {
    expect(disarmTitle(text)).toBe(text);
  },
);

test.each([
  ["Tell @team/all [skip ci]", disarmTitle, /@team|\[skip/],
  ["@_ann !12 :tada: $x$ www.example.com", formatSentence, /@\\?_|!12|:tada|(?<!\\)\$|www\./],
  ["`a` <!-- /countersign --> [x](y) `b", formatSentence, /(?<!\\)(<!--|\[x|`b)/],
])("%j has no effect", (text, format, effect) => {
  expect(format(text)).not.toMatch(effect);
});

test("code in a sentence stays code", () => {
  expect(formatSentence("`mul` now multiplies (`a * b`), see `x`.")).toBe("`mul` now multiplies (`a * b`), see `x`.");
});

test("a report replaces the last one, even if that quotes the end mark, and leaves people's text", () => {
  const first = placeReport("old `<!-- /countersign -->` report", "Before.");
  expect(placeReport("new", `${first}\r\nAfter.`)).toBe(`Before.\n\n${placeReport("new")}\r\nAfter.`);
});
