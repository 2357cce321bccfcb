// Real runners of other languages name their tests, so a known failure is let through and nothing is hidden behind it.
import { expect, test } from "vitest";
import { requireProgram } from "../support/programs.js";
import { World } from "../support/world.js";

const PYTHON = {
  "src/calc.py": "",
  "test_a.py": `import calc, unittest
class Calc(unittest.TestCase):
    def test_bad(self): self.fail()
    def test_good(self): pass
`,
};
const GO = {
  "go.mod": "module calc\n",
  "a_test.go": `package calc
import "testing"
func TestCalc(t *testing.T) { t.Run("bad", func(t *testing.T) { t.Error("no") }) }
func TestGood(t *testing.T) {}
`,
};
const RUBY = {
  ".rspec": "--require helper\n",
  "spec/helper.rb": "HELPED = 1\n",
  "spec/a_spec.rb": 'RSpec.describe("calc #{HELPED}") { it("bad") { raise }; it("good") {} }\n',
};
const PHP = {
  "tests/CalcTest.php": `<?php class CalcTest extends PHPUnit\\Framework\\TestCase {
  function testBad() { $this->fail(); }
  function testGood() { $this->assertTrue(true); }
}`,
};

test.each([
  ["pytest-3", "python3-pytest", PYTHON, "PYTHONPATH=src pytest-3", "-x", "test_a.py::Calc::test_bad"],
  ["python3", "python3", PYTHON, "PYTHONPATH=src python3 -m unittest", "-f", "test_a.Calc.test_bad"],
  ["go", "golang-go", GO, "go test ./...", "-failfast", "TestCalc/bad"],
  ["rspec", "ruby-rspec", RUBY, "rspec", "--fail-fast", "calc 1 bad"],
  ["phpunit", "phpunit", PHP, "phpunit tests", "--stop-on-failure", "CalcTest::testBad"],
])(
  "a known failure is let through unless the runner stops at it: %s",
  async (program, debian, files, gate, stop, name) => {
    requireProgram(program, `Install Debian's ${debian}.`);
    const world = new World(files);
    world.git("switch", "-qc", "change");
    world.commit({ "README.md": "New\n" });
    const audit = (command) => world.json("audit", "--base", "main", "--gate", command, "--known-failure", name);
    expect(await audit(gate)).toMatchObject({
      exit: 0,
      notes: expect.arrayContaining([expect.stringContaining(name)]),
    });
    const stopped = await audit(`${gate} ${stop}`);
    expect(stopped.exit).toBe(1);
    expect(stopped.findings[0].message).toMatch(/stopped before its last test|run to its end/);
  },
);
