import { expect, test } from "vitest";
import { maySupply } from "../../../src/policies/missing-programs.js";
import { findMissingProgram } from "../../../src/shell/not-found.js";

test.each([
  [127, "bash: line 1: no-such: command not found", "command no-such"],
  [127, "bash: no-such: command not found", "command no-such"],
  [
    127,
    "> vitest run\n\nsh: 1: vitest: not found\nnpm error a\nnpm error b\nnpm error c\nnpm error d",
    "command vitest",
  ],
  [127, "\u001b[31msh: vitest: command not found\u001b[0m\r\n", "command vitest"],
  [127, "/usr/bin/env: ‘node’: No such file or directory", "command node"],
  [127, "bash: line 1: ./check.sh: No such file or directory", "file ./check.sh"],
  [127, "sh: 1: .venv/bin/pytest: not found", "file .venv/bin/pytest"],
  [2, "make: pytest: No such file or directory\nmake: *** [Makefile:2: test] Error 127", "command pytest"],
  [1, "/usr/bin/python3: No module named pytest", "module pytest"],
  [1, "ModuleNotFoundError: No module named 'calc'", undefined],
  [1, "bash: line 1: out/a.txt: No such file or directory", undefined],
  [1, "sh: 1: docker: not found\nok 1\nok 2\nnot ok 3\n# fail 1", undefined],
  [0, "sh: 1: docker: not found", undefined],
])("exit %i after %j", (exit, output, expected) => {
  const missing = findMissingProgram(exit, output);
  expect(missing && `${missing.kind} ${missing.name}`).toBe(expected);
});

const PROJECT = { paths: ["package.json", "web/package.json", "src/a.js"], scripts: { test: "uvu tests" } };

test.each([
  ["npm test", "command vitest", undefined, undefined, false],
  ["npm test", "command uvu", undefined, undefined, false],
  ["npm test", "command vitest", undefined, "npm ci", true],
  ["npm test", "command vitest", ["src/**"], "npm ci", false],
  ["npm test", "command vitest", ["web/**"], "npm ci", true],
  ["npm ci && npm test", "command vitest", ["package.json"], undefined, true],
  ["vitest run", "command vitest", undefined, "npm ci", false],
  ["pytest", "command pytest", ["requirements.txt"], "pip install -r requirements.txt", true],
  ["python3 -m pytest", "module pytest", undefined, undefined, false],
  ["python3 -m tool", "module tool", ["tool/**"], undefined, true],
  ["python3 -m tool", "module tool", ["docs/**"], undefined, false],
  ["no-such -q", "command no-such", undefined, undefined, false],
  ["PATH=bin:$PATH tool", "command tool", ["bin/**"], undefined, true],
  [". ./lib.sh && greet", "command greet", ["lib.sh"], undefined, true],
  ["bash test.sh", "command greet", ["lib.sh"], undefined, true],
  ["./check.sh", "file ./check.sh", ["check.sh"], undefined, true],
  ["bash check.sh", "file check.sh", ["src/**"], undefined, false],
  ["make && ./app", "file ./app", ["src/**"], undefined, true],
  [".venv/bin/pytest", "file .venv/bin/pytest", undefined, undefined, false],
])(
  "`%s` lacks the %s; with files %j and setup %j, the task may supply it: %s",
  (gate, lacks, files, setup, expected) => {
    const [kind, name] = lacks.split(" ");
    expect(maySupply({ ...PROJECT, gate, task: { files }, setup }, { kind, name } as never)).toBe(expected);
  },
);
