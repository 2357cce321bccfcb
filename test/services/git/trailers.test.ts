import { execaSync } from "execa";
import { expect, test } from "vitest";
import { appendTrailers } from "../../../services/git/trailers.js";

const parse = (input) =>
  execaSync("git", ["interpret-trailers", "--parse"], { input, stripFinalNewline: false }).stdout;

test.each([
  "fix: a subject that looks like a trailer",
  "Subject\n\nA body.",
  "Subject\n\nNote: this paragraph\nis prose.",
  "Subject\n\nA body.\n\nRefs: #12\nCo-authored-by: A <a@example.com>",
  "Subject\n\nReviewed-by: A\n  and B",
  "Subject\n\nFixes #12\nSigned-off-by: A <a@example.com>",
  "Subject\n\none\ntwo\nthree\nfour\nSigned-off-by: A <a@example.com>",
  "Subject\n\nBREAKING CHANGE: none\nRefs: #12",
  "Subject\n\nSigned-off-by: A <a@example.com>\n\nA last word.",
])("git reads the trailers that it read before, and the new one: %j", (message) => {
  expect(parse(appendTrailers(message, "New: yes\n"))).toBe(`${parse(`${message}\n`)}New: yes\n`);
});
