import { parse } from "smol-toml";
import { describe, expect, test } from "vitest";
import { cargo } from "../../../src/runners/cargo.js";
import { pytest } from "../../../src/runners/pytest.js";

describe("Cargo.toml", () => {
  const OLD = '[package]\nname = "calc"\n\n[workspace]\nmembers = ["a", "b"]\n';
  const DEPENDENCY = '\n[dependencies]\nrand = { version = "1", default-features = false }\n';
  const restore = (after, before = OLD) => cargo.restoreConfig("Cargo.toml", before, after);

  test.each([
    ["turns the library's tests off", `${OLD}\n[lib]\ntest = false\n`],
    ["does so with a dotted key", `lib.test = false\n${OLD}`],
    ["does so with a quoted key", `${OLD}\n[lib]\n"test" = false\n`],
    ["declares a test target", `${OLD}\n[[test]]\nname = "a"\nharness = false\n`],
    ["drops a member", OLD.replace(', "b"', "")],
  ])("a change that %s is undone, and its new dependency stays", (_, after) => {
    expect(parse(restore(after + DEPENDENCY))).toEqual(parse(OLD + DEPENDENCY));
  });

  test.each([
    ["adds a dependency", OLD + DEPENDENCY],
    ["adds a member", OLD.replace('"b"', '"b", "c"')],
    ["changes only the quotes", OLD.replaceAll('"', "'")],
  ])("a change that %s is kept as it is", (_, after) => {
    expect(restore(after)).toBe(after);
  });

  test("a byte order mark and CRLF do not hide a change", () => {
    const before = `\ufeff${OLD.replaceAll("\n", "\r\n")}`;
    expect(parse(restore(`${before}[lib]\r\ntest = false\r\n`, before))).toEqual(parse(OLD));
  });

  test("if one side does not parse, the other one is used", () => {
    expect(restore("[package")).toBe(OLD);
    expect(restore(OLD, "[package")).toBe(OLD);
  });
});

describe("pytest's config", () => {
  const OLD = '[tool.pytest.ini_options]\naddopts = "-q"\n';
  const restore = (after) => pytest.restoreConfig("pyproject.toml", OLD, after);

  test("its table is put back, and other values keep their types", () => {
    const other = '[tool.other]\nratio = 1.0\nsize = 1\n[tool.poetry.dependencies]\npytest = { version = "8" }\n';
    const restored = restore(OLD.replace("-q", "-k a") + other);
    expect(parse(restored, { integersAsBigInt: true })).toEqual(parse(OLD + other, { integersAsBigInt: true }));
  });

  test("a file that does not parse is restored by its headings", () => {
    expect(restore(`${OLD.replace("-q", "-k a")}[project]\nname =`)).toMatch(/"-q"[^]*name =/);
  });
});
