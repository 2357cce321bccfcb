import { expect, test } from "vitest";
import { findOverlookedTest } from "../../../src/shell/old-bash.js";

test.each([
  ['[[ "$(cat a)" == b ]]\ntrue', '[[ "$(cat a)" == b ]]'],
  ["(( $(wc -l < a) > 5 )); true", "(( $(wc -l < a) > 5 ))"],
  ["make && [[ -f a ]] # built\nnpm test", "[[ -f a ]]"],
  ["[[ -f a ]] && [[ -f b ]]; true", "[[ -f b ]]"],
  ["for f in a b; do [[ -f $f ]]; done", "[[ -f $f ]]"],
  ["if true; then\n  ((n > 1))\nfi\ntrue", "((n > 1))"],
  ["[[ -f a &&\n  -f b ]]\ntrue", "[[ -f a &&\n  -f b ]]"],
])("an old bash would go on after a failure in %j", (command, found) => {
  expect(findOverlookedTest(command)).toBe(found);
});

test.each([
  "npm test",
  "make\n[[ -f a ]]\n",
  "[[ -f a ]] || exit 1\ntrue",
  "if [[ -f a ]]; then make; fi; true",
  "if true && [[ -f a ]]\nthen make; fi",
  "for ((i = 0; i < 2; i++)); do make; done",
  "echo $((1 + 2)); true",
  "grep '[[:alpha:]]' a; true",
  "python -c 'print((1))'; true",
])("an old bash runs %j as a new one does", (command) => {
  expect(findOverlookedTest(command)).toBeUndefined();
});
