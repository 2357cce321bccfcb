import { expect, test } from "vitest";
import { loadParser } from "../../../services/parser/parser.js";
import { applySourceEdits } from "../../../src/languages/syntax.js";
import { listMutants } from "../../../src/mutants/mutants.js";
import { readSourceTexts } from "../../support/changed-sources.js";

/** Lists each mutant as `line: old → new`, and checks that it parses. */
async function mutate(path, text, before = "") {
  const { sources, unread } = await readSourceTexts({ [path]: before }, { [path]: text });
  expect(unread).toEqual([]);
  const parse = await loadParser([path]);
  return listMutants(sources).map((mutant) => {
    const { start, end, line } = mutant.node;
    expect(parse(path, applySourceEdits(text, [{ start, end, text: mutant.text }])), mutant.description).toBeDefined();
    return `${line}: ${mutant.node.text} → ${mutant.text}`;
  });
}

test.each([
  ["a.js", "function f(a) {\nif (a > 5) return true;\nsave(a);\nreturn a * 2;\n}", "(a > 5) && false", "save(a); → ;"],
  [
    "a.ts",
    "function f(a: number) {\nif (a > 5) return true;\nsave(a);\nreturn a * 2;\n}",
    "(a > 5) && false",
    "save(a); → ;",
  ],
  ["a.py", "def f(a):\n  if a > 5: return True\n  save(a)\n  return a * 2\n", "(a > 5) and False", "save(a) → pass"],
  [
    "a.go",
    "package a; func f(a int) any {\nif a > 5 { return true }\nsave(a)\nreturn a * 2\n}\n",
    "(a > 5) && false",
    "save(a) → ;",
  ],
  ["a.rs", "fn f(a: i32) -> i32 {\nif a > 5 { return true; }\nsave(a);\na * 2\n}", "(a > 5) && false", "save(a); → ;"],
  [
    "A.java",
    "class A { int f(int a) {\nif (a > 5) return true;\nsave(a);\nreturn a * 2;\n} }",
    "(a > 5) && false",
    "save(a); → {}",
  ],
  ["a.rb", "def f(a)\nreturn true if a > 5\nsave(a)\na * 2\nend", "(a > 5) && false", "save(a) → nil"],
  [
    "A.cs",
    "class A { int F(int a) {\nif (a > 5) return true;\nsave(a);\nreturn a * 2;\n} }",
    "(a > 5) && false",
    "save(a); → {}",
  ],
  [
    "a.php",
    "<?php function f() {\nif (a > 5) return true;\nsave(a);\nreturn a * 2;\n}",
    "(a > 5) && false",
    "save(a); → ;",
  ],
])("%s gets mutants of conditions, operators, results and statements", async (path, text, condition, removal) => {
  const result = path === "a.py" ? "True → False" : "true → false";
  const expected = [`2: a > 5 → ${condition}`, "2: > → >=", `2: ${result}`, `3: ${removal}`, "4: * → /"];
  expect((await mutate(path, text)).sort()).toEqual(expected.sort());
});

test.each([
  ["logging", "a.js", "function f(a) {\nconsole.log(a + 1);\nif (a > 1) this.logger.warn(a);\n}"],
  ["logging", "a.py", "def f(a):\n  logging.info(a + 1)\n  if a > 1:\n    print(a)\n"],
  ["logging", "a.rs", 'fn f(a: i32) {\nprintln!("{}", a + 1);\nlog::info!("x");\n}'],
  ["an error's text", "a.js", "function f(a) {\nthrow new Error(a + 1);\n}"],
  ["the start of a program", "a.py", 'if __name__ == "__main__":\n  main(1 + 2)\n'],
  ["joined text and exports", "a.js", 'const a = "x" + b;\nmodule.exports = { a };'],
  ["tests inside source", "a.rs", "#[cfg(test)]\nmod tests {\nfn two() -> i32 { 1 + 1 }\n}"],
])("%s in %s gets no mutant", async (_, path, text) => {
  expect(await mutate(path, text)).toEqual([]);
});

test("a limit gets no mutant that would behave the same", async () => {
  expect(await mutate("a.js", "function f(a, most) {\nif (a > most) return most;\n}")).not.toContain("2: > → >=");
});

test("only new lines get mutants, at most three each, and every line gets one before any gets a second", async () => {
  const old = "const a = b + c;";
  const mutants = await mutate("a.js", `${old}\nconst d = a + b + c + e + f;\nconst g = a - b;`, old);
  expect(mutants.map((mutant) => mutant[0])).toEqual(["2", "3", "2", "2"]);
});

test("the first mutants of a long change come from all over it", async () => {
  const text = Array.from({ length: 100 }, (_, index) => `const a${index} = b + c;`).join("\n");
  const lines = (await mutate("a.js", text)).slice(0, 7).map((mutant) => parseInt(mutant));
  expect(lines.sort((a, b) => a - b)).toEqual([1, 17, 33, 49, 65, 81, 97]);
});
