import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { listPlainReads } from "../../../services/harnesses/plain-reads.js";
import { writeFiles } from "../../support/world.js";

const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "countersign-test-")));
const root = path.join(top, "tree");
writeFiles(top, {
  "tree/a.js": "",
  "tree/flags/-oa.js": "",
  "tree/src/b c.js": "",
  "outside/x": "",
  "outside/deep/y": "",
});
fs.symlinkSync("../outside/deep", path.join(root, "link"));
afterAll(() => fs.rmSync(top, { recursive: true }));

test.each([
  ["cat a.js", ["a.js"]],
  ["sed -n '1,80p' \"src/b c.js\"", ["src/b c.js"]],
  ["rg -n '/api/v2|x$' src 2>/dev/null | head -n 20", ["src"]],
  ["pwd && rg --files -g '*.js'; git log --oneline -5", [""]],
  ["nl -ba a.js | sed -n 3,9p", ["a.js"]],
  ["cd src && ls", ["src"]],
  ["cd ..; cat outside/x", ["..", "../outside/x"]],
  ["ls src/*.js", ["src/b c.js"]],
  ["cat l*/?", ["../outside/deep/y"]],
  ["rg --files | sort | uniq -c", [""]],
  ['rg -n "foo\\(|end$" src', ["src"]],
  ["git grep x; git rev-parse HEAD~1", [""]],
  ["jq .name a.js 2>&1", ["a.js"]],
  ["cat ../outside/x", ["../outside/x"]],
  ["cat link/../x", ["../outside/x"]],
])("%s only reads", (command, paths) => {
  expect(listPlainReads(command, { cwd: root, tree: root })?.map((file) => path.relative(root, file))).toEqual(paths);
});

test.each([
  "",
  "cat a.js > b.js",
  "cat a.js; rm a.js",
  "cat a.js\nrm a.js",
  "cat $(rm a.js)",
  'cat "`rm a.js`"',
  "cat $HOME/x",
  "cat ~/x",
  "cat .*/x",
  "cat {a,b}.js",
  "sort -o a.js src",
  "cd flags && sort *",
  "uniq src a.js",
  "jq -n env",
  "git grep -nOrm x",
  'cat "\\\\$(rm a.js)"',
  "cat a.js &",
  "cat <a.js",
  "cat 'a.js",
  "./cat a.js",
  "X=1 cat a.js",
  "cd missing; cat ../outside/x",
  "cd link && cat ../x",
  "ls || cd src; cat ../a.js",
  "cd src | cat ../a.js",
  "sed -i s/a/b/ a.js",
  "sed -n 1p -i a.js",
  "sed -n '1w out' a.js",
  "rg --pre ./script x",
  "find . -delete",
  "find . -exec rm a.js ';'",
  "git diff --output=a.js",
  "git stash",
  "tail -f a.js",
  "constructor",
])("%j may do more", (command) => {
  expect(listPlainReads(command, { cwd: root, tree: root })).toBeUndefined();
});
