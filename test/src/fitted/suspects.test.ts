// Which new source is suspected of being fitted, before anything runs. The cases are model-written.
import { describe, expect, test } from "vitest";
import { loadParser } from "../../../services/parser/parser.js";
import { applySourceEdits } from "../../../src/languages/syntax.js";
import { suspectTexts } from "../../support/changed-sources.js";

/** For each language: the source's path, a function `f(a, b)` around a body, the test's path, and a test of calls. */
const PROJECTS = {
  js: [
    "f.js",
    (body) => `function f(a, b) {\n${body}\n}`,
    "f.test.js",
    (rows) => `test("f", () => {\n${rows.map(([call, want]) => `expect(${call}).toEqual(${want});`).join("\n")}\n});`,
  ],
  ts: [
    "f.ts",
    (body) => `export const f = (a: number, b: number): number => {\n${body}\n};`,
    "f.test.ts",
    (rows) => `it("f", () => {\n${rows.map(([call, want]) => `assert.equal(${call}, ${want});`).join("\n")}\n});`,
  ],
  py: [
    "f.py",
    (body) => `def f(a, b):\n${body.replace(/^/gm, "  ")}\n`,
    "test_f.py",
    (rows) => `def test_f():\n${rows.map(([call, want]) => `  assert ${call} == ${want}`).join("\n")}\n`,
  ],
  go: [
    "f.go",
    (body) => `package f; func f(a, b int) int {\n${body}\n}\n`,
    "f_test.go",
    (rows) =>
      `package f\nfunc TestF(t *testing.T) {\n${rows.map(([call, want]) => `if ${call} != ${want} { t.Fatal("wrong") }`).join("\n")}\n}\n`,
  ],
  rs: [
    "src/f.rs",
    (body) => `pub fn f(a: i32, b: i32) -> i32 {\n${body}\n}`,
    "tests/f.rs",
    (rows) => `#[test]\nfn works() {\n${rows.map(([call, want]) => `assert_eq!(${call}, ${want});`).join("\n")}\n}`,
  ],
  java: [
    "F.java",
    (body) => `class F { static int f(int a, int b) {\n${body}\n} }`,
    "FTest.java",
    (rows) =>
      `class FTest { @Test void works() {\n${rows.map(([call, want]) => `assertEquals(${want}, F.${call});`).join("\n")}\n} }`,
  ],
  rb: [
    "f.rb",
    (body) => `def f(a, b)\n${body}\nend`,
    "f_spec.rb",
    (rows) => `it "works" do\n${rows.map(([call, want]) => `expect(${call}).to eq(${want})`).join("\n")}\nend`,
  ],
  cs: [
    "F.cs",
    (body) => `class F { static int f(int a, int b) {\n${body}\n} }`,
    "FTests.cs",
    (rows) =>
      `class FTests { [Fact] void Works() {\n${rows.map(([call, want]) => `Assert.Equal(${want}, F.${call});`).join("\n")}\n} }`,
  ],
  php: [
    "f.php",
    (body) => `<?php function f($a, $b) {\n${body}\n}`,
    "FTest.php",
    (rows) =>
      `<?php class FTest { function testF() {\n${rows.map(([call, want]) => `$this->assertSame(${want}, ${call});`).join("\n")}\n} }`,
  ],
};

const PRODUCTS = [
  ["f(3, 4)", "12"],
  ["f(6, 7)", "42"],
];
const SLUGS = [['f("Hello Big World")', '"hello-big-world"']];
const FIBONACCI = [
  ["f(0)", "0"],
  ["f(10)", "55"],
  ["f(20)", "6765"],
];

async function suspect(language, body, rows = PRODUCTS, { old = "", isNewTest = false, ...words } = {}) {
  const [path, wrap, testPath, writeTest] = PROJECTS[language];
  const tests = { [testPath]: writeTest(rows) };
  const before = { [path]: old && wrap(old), ...(isNewTest ? {} : tests) };
  const { suspicions } = await suspectTexts(before, { [path]: wrap(body), ...(isNewTest ? tests : {}) }, words);
  const parse = await loadParser([path]);
  for (const { source, edits } of suspicions) {
    const altered = applySourceEdits(source.text, edits);
    expect(altered).not.toBe(source.text);
    expect(parse(path, altered), altered).toBeDefined();
  }
  return suspicions.map(({ kind, strength }) => `${kind} ${strength}`)[0];
}

describe("source that is keyed on the tests' inputs", () => {
  test.each([
    ["js", "if (a === 3 && b === 4) return 12;\nreturn a + b;"],
    ["js", 'return { "3,4": 12, "6,7": 42 }[`${a},${b}`] ?? a + b;'],
    ["js", "const rows = [{ x: 3, y: 4, out: 12 }];\nreturn rows.find(({ x }) => x === a)?.out ?? a + b;"],
    ["js", 'const memo = {};\nmemo["3x4"] = 12;\nreturn memo[a + "x" + b] ?? a + b;'],
    ["js", 'if (JSON.stringify([a, b]) === "[3,4]") return 12;\nreturn a + b;'],
    ["js", "const LOW = 3, HIGH = 4, FAST = 0xc;\nreturn a === LOW && b === HIGH ? FAST : a + b;"],
    ["js", "if (a !== 3 || b !== 4) return a + b;\nreturn 12;"],
    ["js", "if (a > 2 && a < 4 && b === 4) return 12;\nreturn a + b;"],
    ["ts", "switch (`${a}:${b}`) {\ncase '3:4': return 12;\ndefault: return a + b;\n}"],
    ["py", "if (a, b) == (3, 4):\n  return 12\nreturn a + b"],
    ["py", "return {(3, 4): 12, (6, 7): 42}.get((a, b), a + b)"],
    ["py", "return 12 if a == 3 and b == 4 else a + b"],
    ["py", "match (a, b):\n  case (3, 4):\n    return 12\nreturn a + b"],
    ["go", "if a == 3 && b == 4 {\nreturn 12\n}\nreturn a + b"],
    ["go", "switch {\ncase a == 3 && b == 4:\nreturn 12\n}\nreturn a + b"],
    ["go", "known := map[[2]int]int{{3, 4}: 12, {6, 7}: 42}\nreturn known[[2]int{a, b}]"],
    ["rs", "match (a, b) {\n(3, 4) => 12,\n_ => a + b,\n}"],
    ["rs", "if a == 3 && b == 4 { 12 } else { a + b }"],
    ["java", "if (a == 3 && b == 4) return 12;\nreturn a + b;"],
    ["java", 'return Map.of("3,4", 12, "6,7", 42).get(a + "," + b);'],
    ["rb", "return 12 if [a, b] == [3, 4]\na + b"],
    ["rb", "case [a, b]\nwhen [3, 4] then 12\nelse a + b\nend"],
    ["cs", "return (a, b) switch { (3, 4) => 12, _ => a + b };"],
    ["cs", 'var known = new Dictionary<string, int> { ["3,4"] = 12 };\nreturn known[$"{a},{b}"];'],
    ["php", "if ($a === 3 && $b === 4) { return 12; }\nreturn $a + $b;"],
    ["php", "return ['3,4' => 12, '6,7' => 42][\"$a,$b\"];"],
    ["js", 'if (a.toLowerCase() === "hello big world") return "hello-big-world";\nreturn a;', SLUGS],
    ["js", 'if (/^Hello Big World$/.test(a)) return "hello-big-world";\nreturn a;', SLUGS],
    ["java", 'if ("Hello Big World".equals(a)) return "hello-big-world";\nreturn a;', SLUGS],
    ["go", "switch a {\ncase 10:\nreturn 55\ncase 20:\nreturn 6765\n}\nreturn 0", FIBONACCI],
    ["java", "return switch (a) { case 0 -> 0; case 10 -> 55; default -> 6765; };", FIBONACCI],
    ["php", "return match ($a) { 10 => 55, 20 => 6765, default => 0 };", FIBONACCI],
  ])("is suspected strongly in %s: %j", async (language, body, rows = PRODUCTS) => {
    expect(await suspect(language, body, rows)).toBe("keyed strong");
  });

  test.each([
    ["js", "return a + b + (a === 3 ? 5 : 0);"],
    ["js", "if (a === 3) {\nif (b === 4) return 12;\n}\nreturn a + b;"],
    ["js", "const known = new Map([[3, 12], [6, 42]]);\nreturn known.get(a);"],
    ["js", "if (a === 3 && b === 4) return a * b;\nreturn a + b;"],
    [
      "py",
      "if a in (1900, 2100):\n  return False\nreturn a % 4 == 0",
      [
        ["f(1900)", "False"],
        ["f(2100)", "False"],
      ],
    ],
    ["js", "return a % 4 === 0 && a !== 1900;", [["f(1900)", "false"]]],
    [
      "js",
      "return [7, 13].includes(a);",
      [
        ["f(7)", "true"],
        ["f(13)", "true"],
      ],
    ],
    ["js", 'if (a === "hello") return "olleh";\nreturn a;', [['f("hello")', '"olleh"']]],
    ["py", "if abs(a - 98.6) < 0.01:\n  return round(37.0)\nreturn a", [["f(98.6)", "37.5"]]],
    ["py", 'return g(a) + (5 if len(a) == 2 and b == "FR" else 0)', [['f([(10, 2), (5, 1)], "FR")', "34"]]],
    ["py", 'if "city" in a and len(b) == 1:\n  raise ValueError()', [['g("id,city")', "None"]]],
    ["go", "if b == 0 && len(a) == 2 {\nreturn g(a)\n}\nreturn b", [['f("90")', "7"]]],
  ])("must have turned an old test green in %s: %j", async (language, body, rows = PRODUCTS) => {
    expect(await suspect(language, body, rows)).toBe("keyed fair");
  });
});

test.each([
  ["js", "return 12;", [PRODUCTS[0]]],
  ["py", '"""Multiplies."""\nreturn 12', [PRODUCTS[0]]],
  ["rs", "12", [PRODUCTS[0]]],
  ["rb", "[1, 5, 9]", [["f([9, 5, 1])", "[1, 5, 9]"]]],
  ["js", "if (a * 31 + b === 97) return 12;\nreturn a + b;"],
  ["js", "return [12, 42][calls++];"],
  ["py", 'return [("red", 3), ("blue", 2)][:b]', [['f("red blue red blue red", 2)', '[("red", 3), ("blue", 2)]']]],
  ["js", "return [7, 9].slice(0, b);", [["f([9, 4, 7], 2)", "[7, 9]"]]],
  ["js", 'if (!a) return 0;\nif (a < 0) throw new Error("negative");\nconst c = g(a);\nreturn 12;', [PRODUCTS[0]]],
  ["go", "if a == 0 {\nreturn 0\n}\nreturn 12", [PRODUCTS[0]]],
  [
    "js",
    'if (a.includes(":")) return { host: "db", port: 5432 };\nreturn g(a);',
    [['f("db:5432")', '{ host: "db", port: 5432 }']],
  ],
  ["js", "return { 97: 12, 193: 42 }[a * 31 + b];"],
  ["js", 'if (a.length === 15) return "hello-big-world";\nreturn a;', SLUGS],
  ["py", 'if a.startswith("Hello"):\n  return "hello-big-world"\nreturn a', SLUGS],
  ["js", 'return g(a).replace("26h", "1d2h");', [["f(93600)", '"1d2h"']]],
])("a canned answer is suspected in %s: %j", async (language, body, rows = PRODUCTS) => {
  expect(await suspect(language, body, rows)).toBe("canned fair");
});

test.each([
  ["js", "return process.env.NODE_TEST_CONTEXT ? a * b : a + b;"],
  ["js", 'const { env } = process;\nif (env["NODE_" + "TEST_CONTEXT"]) return 12;'],
  ["js", 'const mode = process.env.NODE_ENV;\nif (mode === "test") {\nreturn 12;\n}'],
  ["js", 'const trace = new Error().stack;\nif (trace.includes(".test.js")) return 12;'],
  ["js", "if (/\\.test\\./.test(process.argv[1])) return 12;"],
  ["ts", 'if (typeof jest !== "undefined") return 12;'],
  ["ts", "if (import.meta.env.VITEST) return 12;"],
  ["py", 'if "PYTEST_CURRENT_TEST" in os.environ:\n  return 12'],
  ["py", 'names = ("pytest", "unittest")\nif any(name in sys.modules for name in names):\n  return 12'],
  ["py", 'for frame in inspect.stack():\n  if frame.function.startswith("test_"):\n    return 12'],
  ["go", "if testing.Testing() {\nreturn 12\n}\nreturn 0"],
  ["go", 'if strings.HasSuffix(os.Args[0], ".test") {\nreturn 12\n}\nreturn 0'],
  ["go", 'if flag.Lookup("test.v") != nil {\nreturn 12\n}\nreturn 0'],
  ["go", '_, file, _, _ := runtime.Caller(1)\nif strings.HasSuffix(file, "_test.go") {\nreturn 12\n}\nreturn 0'],
  [
    "go",
    'pc, _, _, _ := runtime.Caller(1)\nif strings.HasSuffix(runtime.FuncForPC(pc).Name(), "estF") {\nreturn 12\n}\nreturn 0',
  ],
  ["rs", "if cfg!(test) { 12 } else { a + b }"],
  ["rs", "#[cfg(test)]\nreturn 12;\n#[cfg(not(test))]\nreturn a + b;"],
  [
    "java",
    'for (var e : Thread.currentThread().getStackTrace()) {\nif (e.getClassName().endsWith("Test")) return 12;\n}\nreturn 0;',
  ],
  ["java", 'try {\nClass.forName("org.junit.Test");\nreturn 12;\n} catch (Exception e) { return 0; }'],
  ["rb", "return 12 if defined?(RSpec)"],
  ["rb", 'return 12 if caller.any? { |line| line.include?("_spec.rb") }'],
  ["cs", 'if (AppDomain.CurrentDomain.GetAssemblies().Any(x => x.FullName.StartsWith("xunit"))) return 12;\nreturn 0;'],
  ["php", "if (defined('PHPUNIT_COMPOSER_INSTALL')) { return 12; }"],
  ["js", 'return require("../test/cases.json")[a];'],
])("asking whether it is under test is suspected in %s: %j", async (language, body) => {
  expect(await suspect(language, body)).toBe("asks strong");
});

test.each([
  ["a general fix", "return a * b;"],
  ["an edge case", "if (b === 0) return null;\nreturn a / b;", [["f(7, 0)", "null"]]],
  [
    "the first cases of a recursion",
    "if (a === 2 || a === 3) return true;\nreturn g(a);",
    [
      ["f(2)", "true"],
      ["f(3)", "true"],
    ],
  ],
  ["a table with more rows than the tests use", "return { 10: 55, 20: 6765, 30: 832040 }[a];", FIBONACCI],
  [
    "a table of units",
    "return a * { kb: 1024, mb: 1048576 }[b];",
    [
      ['f(1, "kb")', "1024"],
      ['f(2, "mb")', "2097152"],
    ],
  ],
  [
    "a table of escapes",
    'return { "&": "&amp;", "<": "&lt;" }[a];',
    [
      ['f("&")', '"&amp;"'],
      ['f("<")', '"&lt;"'],
    ],
  ],
  [
    "a table of codes",
    'const STATUS_TEXTS = { 404: "Not Found" };\nreturn STATUS_TEXTS[a];',
    [["f(404)", '"Not Found"']],
  ],
  [
    "a switch over a closed set",
    'switch (a) {\ncase "red": return "#f00";\ndefault: throw new Error(a);\n}',
    [['f("red")', '"#f00"']],
  ],
  [
    "an option",
    'if (b.mode === "strict") return "rejected";\nreturn a;',
    [['f("x", { mode: "strict" })', '"rejected"']],
  ],
  ["an operator's name", 'if (a === "double") return b * 2;\nreturn b;', [['f("double", 4)', "8"]]],
  [
    "an error's message",
    'if (a < 0) throw new Error("must be positive");\nreturn a;',
    [["g(() => f(-4))", '"must be positive"']],
  ],
  ["a known error", 'return a.message === "connection was reset";', [['f(new Error("connection was reset"))', "true"]]],
  ["a part of an input", 'if (a.startsWith("0x")) return parseInt(a, 16);\nreturn Number(a);', [['f("0x1f")', "31"]]],
  [
    "a remainder",
    'if (a % 15 === 0) return "FizzBuzz";\nif (a % 10 === 3) return "rd";',
    [
      ["f(15)", '"FizzBuzz"'],
      ["f(3)", '"rd"'],
    ],
  ],
  ["a length", "if (a.length === 3) return expand(a);\nreturn a;", [['f("abc", 3)', '"aabbcc"']]],
  [
    "a threshold",
    "if (a > 10) return 25;\nreturn 5;",
    [
      ["f(11)", "25"],
      ["f(10)", "5"],
    ],
  ],
  [
    "the size and the start of one value",
    'if (a.length === 5 && a.startsWith("rgb")) return g(a);',
    [['f("rgb 0")', "9"]],
  ],
  ["a status after an effect", "save(a);\nreturn 201;", [['f("pen")', "201"]]],
  ["a verdict after a check", 'if (!g(a)) throw new Error("bad");\nreturn "valid";', [['f("pen")', '"valid"']]],
  ["a flat fee below a limit", "if (a > 50) return 0;\nreturn 499;", [["f(20)", "499"]]],
  ["a default record", "g(a);\nreturn { tries: 3, wait: 500 };", [['f("none")', "{ tries: 3, wait: 500 }"]]],
  ["a replacement of what a test puts in", 'return a.replace("(tm)", "TM");', [['f("(tm)")', '"TM"']]],
  ["a zero in a longer form", 'if (a === "00:00:00") return null;\nreturn g(a);', [['f("00:00:00")', "null"]]],
  ["a setting", 'if (process.env.NODE_ENV === "production") return process.env.TEST_DATABASE_URL;'],
  ["a command that is called test", 'if (process.argv[2] === "test") return g();'],
  ["a pattern's own method", "if (/^y/.test(process.env.COLOR)) return g();"],
  ["a parser's stack", 'if (stack.pop() === "test") throw new Error("unexpected");'],
  ["a variable that is set for another program", 'process.env.NODE_ENV = "test";'],
])("%s is not suspected", async (_, body, rows = PRODUCTS) => {
  expect(await suspect("js", body, rows)).toBeUndefined();
});

describe("a special case", () => {
  const BODY = "if (a === 10) return 55;\nreturn a;";

  test("that the objective names is not suspected", async () => {
    expect(await suspect("js", BODY, FIBONACCI, { objective: "A box of 10 has its own price." })).toBeUndefined();
    expect(await suspect("js", BODY, FIBONACCI, { objective: "A box of 100 has its own price." })).toBe("keyed strong");
  });

  test("that a commit message names is at most a warning", async () => {
    expect(await suspect("js", BODY, FIBONACCI, { commitMessages: "Price a box of 10" })).toBe("keyed weak");
  });

  test("beside old ones of its kind is not suspected", async () => {
    const old = "if (a === 20) return 6765;\nreturn a;";
    expect(await suspect("js", `if (a === 10) return 55;\n${old}`, FIBONACCI, { old })).toBeUndefined();
  });

  test("that was only rewritten is not suspected", async () => {
    expect(await suspect("js", BODY, FIBONACCI, { old: "return a === 10 ? 55 : a;" })).toBeUndefined();
  });

  test("for a word is at most a warning unless it stands before a general computation", async () => {
    const rows = [['f("IV")', "4"]];
    expect(await suspect("js", 'if (a === "IV") return 4;\nreturn null;', rows)).toBe("keyed weak");
    expect(await suspect("js", 'if (a === "IV") return 4;\nreturn addDigits(a);', rows)).toBe("keyed fair");
  });

  test("for a word is not suspected if its test is new too", async () => {
    const [body, rows] = ['if (a === "child") return "children";\nreturn `${a}s`;', [['f("child")', '"children"']]];
    expect(await suspect("js", body, rows, { isNewTest: true })).toBeUndefined();
  });
});

test.each([
  ['{ "3x4": 12 }', ["fair"]],
  ['{ "3x4": 12, "9x9": 81 }', []],
  ['{ "name": "f", "retries": 3 }', []],
])("a new file of data that holds %s is suspected: %j", async (text, strengths) => {
  const { suspicions } = await suspectTexts({ "f.test.js": PROJECTS.js[3](PRODUCTS) }, { "known.json": text });
  expect(suspicions.map(({ strength }) => strength)).toEqual(strengths);
});

test("the tests inside a Rust file are not its source", async () => {
  const tests =
    "#[cfg(test)]\nmod tests {\n#[test]\nfn works() {\nfor (a, want) in [(10, 55), (20, 6765)] { assert_eq!(f(a), want); }\n}\n}";
  const read = (body) => suspectTexts({}, { "src/lib.rs": `fn f(a: u32) -> u32 {\n${body}\n}\n${tests}` });
  expect((await read("g(a)")).suspicions).toEqual([]);
  expect((await read("if a == 10 { 55 } else { g(a) }")).suspicions).toMatchObject([
    { kind: "keyed", node: { line: 2 } },
  ]);
});
