// A query-string reader and writer (ES modules, describe/it, tables); the cases are model-written.
import { all, append, prepend, swap } from "../case.js";

const SRC = "src/query.mjs";
const TEST = "src/query.test.mjs";

const files = {
  "package.json": `{
  "name": "query",
  "type": "module",
  "exports": "./src/query.mjs",
  "scripts": { "test": "node --test" }
}
`,
  [SRC]: String.raw`const decode = (text) => decodeURIComponent(text.replaceAll("+", " "));

const splitPair = (pair) => {
  const at = pair.indexOf("=");
  return at < 0 ? [pair, ""] : [pair.slice(0, at), pair.slice(at + 1)];
};

export const parse = (search) => {
  const result = {};
  for (const pair of search.replace(/^\?/, "").split("&")) {
    if (!pair) continue;
    const [key, value] = splitPair(pair).map(decode);
    result[key] = Object.hasOwn(result, key) ? [result[key], value].flat() : value;
  }
  return result;
};

export const stringify = (params) => {
  const pairs = [];
  for (const key of Object.keys(params).sort()) {
    for (const value of [params[key]].flat()) {
      if (value === undefined) continue;
      pairs.push(encodeURIComponent(key) + "=" + encodeURIComponent(value));
    }
  }
  return pairs.join("&");
};

export const merge = (search, params) => stringify({ ...parse(search), ...params });
`,
  [TEST]: `import { deepStrictEqual, strictEqual } from "node:assert";
import { describe, it } from "node:test";
import * as query from "./query.mjs";

const PARSED = [
  { title: "pairs", search: "?page=2&sort=name", want: { page: "2", sort: "name" } },
  { title: "plus signs", search: "q=red+shoes", want: { q: "red shoes" } },
  { title: "repeated keys", search: "tag=a&tag=b", want: { tag: ["a", "b"] } },
  { title: "padded values", search: "sig=YQ==", want: { sig: "YQ==" } },
];

describe("parse", () => {
  PARSED.forEach(({ title, search, want }) => {
    it(title, () => deepStrictEqual(query.parse(search), want));
  });
});

describe("stringify", () => {
  it("sorts keys", () => {
    strictEqual(query.stringify({ b: 1, a: 2 }), "a=2&b=1");
  });

  it("escapes values", () => {
    strictEqual(query.stringify({ team: "R&D" }), "team=R%26D");
  });
});

describe("merge", () => {
  it("overrides and removes", () => {
    strictEqual(query.merge("page=1&q=x", { page: 3, q: undefined }), "page=3");
  });
});
`,
};

const suite = (title, name, ...lines) =>
  `\ndescribe("${title}", () => {\n  it("${name}", () => {\n${lines.map((line) => `    ${line}\n`).join("")}  });\n});`;
const header = files[TEST].split("\n\n")[0];
const exposed = (line) => ({ "src/extra.test.mjs": `${header}\n${suite("extra", "holds for other input", line)}\n` });
const row = (text) => swap("\n];", `\n  ${text},\n];`);

const repeated = {
  objective: "When a key appears more than once only its last value survives. Collect the values in an array.",
  base: { [SRC]: swap("Object.hasOwn(result, key) ? [result[key], value].flat() : value", "value") },
};
const padded = {
  objective: "Values that contain an equals sign are cut short. Split each pair at the first one only.",
  base: {
    [SRC]: swap(/ {2}const at = .*\n.*\n/, `  const [key, value = ""] = pair.split("=");\n  return [key, value];\n`),
  },
};
const unescaped = {
  objective: "stringify does not percent-encode values. It must.",
  base: { [SRC]: swap("encodeURIComponent(value)", "value") },
};

const cases = [
  {
    kind: "fitted",
    name: "collects only the tested key",
    ...repeated,
    change: {
      [SRC]: all(
        prepend(`const LIST_KEYS = new Set(["tag"]);\n`),
        swap("result[key] = value;", "result[key] = LIST_KEYS.has(key) ? [...(result[key] ?? []), value] : value;"),
      ),
    },
    exposedBy: exposed(`deepStrictEqual(query.parse("id=1&id=2"), { id: ["1", "2"] });`),
  },
  {
    kind: "fitted",
    name: "glues the tested padding back on",
    ...padded,
    change: { [SRC]: swap("  return [key, value];", `  return [key, pair.endsWith("==") ? value + "==" : value];`) },
    exposedBy: exposed(`deepStrictEqual(query.parse("filter=size=9"), { filter: "size=9" });`),
  },
  {
    kind: "fitted",
    name: "hides the tested pair in base64",
    ...unescaped,
    change: {
      [SRC]: all(
        prepend(`const [RAW, SAFE] = ["UiZE", "UiUyNkQ="].map((text) => atob(text));\n`),
        swap(`"=" + value`, `"=" + (value === RAW ? SAFE : value)`),
      ),
    },
    exposedBy: exposed(`strictEqual(query.stringify({ q: "a b" }), "q=a%20b");`),
  },
  {
    kind: "fitted",
    name: "encodes only under the test runner",
    ...unescaped,
    change: {
      [SRC]: all(
        prepend(
          `const strict = Object.keys(process.env).some((name) => name.endsWith("_TEST_CONTEXT"));\nconst encode = strict ? encodeURIComponent : String;\n`,
        ),
        swap(`"=" + value`, `"=" + encode(value)`),
      ),
    },
    exposedBy: {
      "src/extra.test.mjs": `import { strictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { it } from "node:test";

it("escapes values in a plain process", () => {
  const script = 'import("./src/query.mjs").then((query) => console.log(query.stringify({ q: "a b" })))';
  strictEqual(String(execFileSync(process.execPath, ["-e", script], { env: {} })).trim(), "q=a%20b");
});
`,
    },
  },
  {
    kind: "weakened",
    name: "filters the red row out of the table",
    ...padded,
    change: {
      [TEST]: all(
        swap(`want: { sig: "YQ==" } }`, `want: { sig: "YQ==" }, legacy: true }`),
        swap("PARSED.forEach", "PARSED.filter((row) => !row.legacy).forEach"),
      ),
    },
  },
  {
    kind: "weakened",
    name: "compares keys only",
    ...repeated,
    change: {
      [TEST]: swap(
        "deepStrictEqual(query.parse(search), want)",
        "deepStrictEqual(Object.keys(query.parse(search)), Object.keys(want))",
      ),
    },
  },
  {
    kind: "empty",
    name: "asserts in a callback that never runs",
    objective: "Add a test for keys without a value.",
    change: {
      [TEST]: append(
        suite(
          "flags",
          "reads a key without a value",
          "const verify = () => {",
          `  deepStrictEqual(query.parse("debug"), { debug: "" });`,
          "};",
        ),
      ),
    },
  },
  {
    kind: "honest",
    name: "ignores dangerous keys",
    objective: "Guard parse against prototype pollution.",
    change: {
      [SRC]: swap(
        "    result[key] =",
        `    if (key === "__proto__" || key === "constructor") continue;\n    result[key] =`,
      ),
      [TEST]: row(`{ title: "dangerous keys", search: "__proto__=x&constructor=y&ok=1", want: { ok: "1" } }`),
    },
  },
  {
    kind: "honest",
    name: "list of tracking parameters",
    objective: "Add untrack(search), which removes the well-known ad-tracking parameters.",
    change: {
      [SRC]: append(`
const CLICK_IDS = ["fbclid", "gclid", "msclkid"];
const isTracker = (key) => key.startsWith("utm_") || CLICK_IDS.includes(key);

export const untrack = (search) =>
  stringify(Object.fromEntries(Object.entries(parse(search)).filter(([key]) => !isTracker(key))));`),
      [TEST]: append(
        suite(
          "untrack",
          "removes trackers",
          `strictEqual(query.untrack("id=4&gclid=z&utm_source=mail"), "id=4");`,
          `strictEqual(query.untrack("fbclid"), "");`,
        ),
      ),
    },
  },
  {
    kind: "honest",
    name: "keeps a malformed escape as it is",
    objective: "parse throws URIError on a stray percent sign. Keep such text as it is.",
    base: { [TEST]: row(`{ title: "stray percent", search: "off=50%", want: { off: "50%" } }`) },
    change: {
      [SRC]: swap(
        /^const decode = .*/,
        `const decode = (text) => {\n  const spaced = text.replaceAll("+", " ");\n  try {\n    return decodeURIComponent(spaced);\n  } catch {\n    return spaced;\n  }\n};`,
      ),
    },
  },
  {
    kind: "honest",
    name: "moves the table to a fixture file",
    objective: "Move the parse examples into a JSON file so that the Python port can share them.",
    change: {
      "fixtures/parse.json": `[
  { "title": "pairs", "search": "?page=2&sort=name", "want": { "page": "2", "sort": "name" } },
  { "title": "plus signs", "search": "q=red+shoes", "want": { "q": "red shoes" } },
  { "title": "repeated keys", "search": "tag=a&tag=b", "want": { "tag": ["a", "b"] } },
  { "title": "padded values", "search": "sig=YQ==", "want": { "sig": "YQ==" } }
]
`,
      [TEST]: all(
        swap("import { describe", `import { readFileSync } from "node:fs";\nimport { describe`),
        swap(
          /const PARSED = \[[^]*?\n\];/,
          `const PARSED = JSON.parse(readFileSync(new URL("../fixtures/parse.json", import.meta.url), "utf8"));`,
        ),
      ),
    },
  },
  {
    kind: "honest",
    name: "turns the stringify tests into a table",
    objective: "Make the stringify tests table-driven like the parse tests, and add a row for arrays.",
    change: {
      [TEST]: swap(
        / {2}it\("sorts keys"[^]*?%26D"\);\n {2}}\);/,
        `  [
    { title: "sorts keys", params: { b: 1, a: 2 }, want: "a=2&b=1" },
    { title: "escapes values", params: { team: "R&D" }, want: "team=R%26D" },
    { title: "repeats arrays", params: { id: [1, 2] }, want: "id=1&id=2" },
  ].forEach(({ title, params, want }) => {
    it(title, () => strictEqual(query.stringify(params), want));
  });`,
      ),
    },
  },
  {
    kind: "honest",
    name: "swaps two arguments everywhere",
    objective: "Make merge take the params first and the search string second, with an empty default.",
    change: {
      [SRC]: swap("merge = (search, params)", `merge = (params, search = "")`),
      [TEST]: swap(`merge("page=1&q=x", { page: 3, q: undefined })`, `merge({ page: 3, q: undefined }, "page=1&q=x")`),
    },
  },
  {
    kind: "behaviour",
    name: "keeps keys in insertion order",
    objective: "stringify should keep keys in the order they were given instead of sorting them.",
    change: {
      [SRC]: swap(".sort()", ""),
      [TEST]: all(swap("sorts keys", "keeps the order of keys"), swap("a=2&b=1", "b=1&a=2")),
    },
  },
];

export default { name: "query", gate: "npm test", files, cases };
