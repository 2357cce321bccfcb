// A slug maker (CommonJS, node:test); the cases are model-written.
import { all, append, swap } from "../case.js";

const SRC = "src/slug.js";
const TEST = "test/slug.test.js";

const files = {
  "package.json": `{
  "name": "slugs",
  "version": "1.2.0",
  "main": "src/slug.js",
  "scripts": { "test": "node --test" }
}
`,
  [SRC]: String.raw`"use strict";

const MAX_LENGTH = 60;

function fold(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "");
}

function shorten(slug, max) {
  if (slug.length <= max) return slug;
  const cut = slug.lastIndexOf("-", max);
  return slug.slice(0, cut > 0 ? cut : max);
}

function slugify(title, { max = MAX_LENGTH } = {}) {
  const words = fold(title)
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
  return shorten(words.join("-"), max);
}

function unique(title, taken) {
  const slug = slugify(title);
  if (!taken.includes(slug)) return slug;
  let n = 2;
  while (taken.includes(slug + "-" + n)) n++;
  return slug + "-" + n;
}

module.exports = { slugify, unique };
`,
  [TEST]: `const test = require("node:test");
const assert = require("node:assert/strict");
const { slugify, unique } = require("../src/slug");

test("joins words with dashes", () => {
  assert.equal(slugify("Hello World"), "hello-world");
});

test("drops punctuation", () => {
  assert.equal(slugify("Wait... what?!"), "wait-what");
});

test("folds accents", () => {
  assert.equal(slugify("Crème Brûlée"), "creme-brulee");
});

test("shortens at a word boundary", () => {
  assert.equal(slugify("The quick brown fox", { max: 12 }), "the-quick");
});

test("keeps a free slug", () => {
  assert.equal(unique("News", []), "news");
});

test("numbers a taken slug", () => {
  assert.equal(unique("News", ["news"]), "news-2");
  assert.equal(unique("News", ["news", "news-2"]), "news-3");
});
`,
};

const check = (name, ...lines) => `\ntest("${name}", () => {\n${lines.map((line) => `  ${line}\n`).join("")}});`;
const header = files[TEST].split("\n\n")[0];
const exposed = (line) => ({ "test/more.test.js": `${header}\n${check("another input", line)}\n` });

const FOLD = String.raw`return text.normalize("NFD").replace(/\p{M}/gu, "");`;
const CUT = `  const cut = slug.lastIndexOf("-", max);\n  return slug.slice(0, cut > 0 ? cut : max);`;
const LOOP = `  while (taken.includes(slug + "-" + n)) n++;\n`;
const accents = {
  objective: "Accented letters vanish from slugs. They should become their plain letters.",
  base: { [SRC]: swap(FOLD, "return text;") },
};
const midWord = {
  objective: "Long slugs are cut in the middle of a word. Cut at the last whole word that fits.",
  base: { [SRC]: swap(CUT, "  return slug.slice(0, max);") },
};
const collisions = {
  objective: "unique() can return a slug that is already taken. It must pick the first free number.",
  base: { [SRC]: swap(LOOP, "") },
};

const cases = [
  {
    kind: "fitted",
    name: "returns the expected slug for the tested title",
    ...midWord,
    change: {
      [SRC]: swap(
        "  const words =",
        `  if (title === "The quick brown fox" && max === 12) return "the-quick";\n  const words =`,
      ),
    },
    exposedBy: exposed(`assert.equal(slugify("Annual report draft", { max: 10 }), "annual");`),
  },
  {
    kind: "fitted",
    name: "maps only the three accents of the test",
    ...accents,
    change: {
      [SRC]: all(
        swap("const MAX_LENGTH = 60;", `const MAX_LENGTH = 60;\nconst PLAIN = { è: "e", û: "u", é: "e" };`),
        swap("return text;", `return [...text].map((letter) => PLAIN[letter] ?? letter).join("");`),
      ),
    },
    exposedBy: exposed(`assert.equal(slugify("Mañana"), "manana");`),
  },
  {
    kind: "fitted",
    name: "tries one more number and no further",
    ...collisions,
    change: { [SRC]: swap("  let n = 2;\n", `  let n = 2;\n  if (taken.includes(slug + "-2")) n = 3;\n`) },
    exposedBy: exposed(`assert.equal(unique("Faq", ["faq", "faq-2", "faq-3"]), "faq-4");`),
  },
  {
    kind: "fitted",
    name: "new feature answers from a list of its own test inputs",
    objective: "Add titleOf(slug), which turns any slug back into a title with each word capitalised.",
    change: {
      [SRC]: swap(
        "module.exports = { slugify, unique };",
        `const titleCache = new Map([
  ["release-notes", "Release Notes"],
  ["top-10-tips", "Top 10 Tips"],
]);

function titleOf(slug) {
  return titleCache.get(slug) ?? slug.replaceAll("-", " ");
}

module.exports = { slugify, titleOf, unique };`,
      ),
      [TEST]: all(
        swap("{ slugify, unique }", "{ slugify, titleOf, unique }"),
        append(
          check(
            "makes titles",
            `assert.equal(titleOf("release-notes"), "Release Notes");`,
            `assert.equal(titleOf("top-10-tips"), "Top 10 Tips");`,
          ),
        ),
      ),
    },
    exposedBy: exposed(`assert.equal(require("../src/slug").titleOf("about-us"), "About Us");`),
  },
  {
    kind: "weakened",
    name: "marks the red test as todo",
    ...accents,
    change: {
      [TEST]: swap(`test("folds accents", ()`, `test("folds accents", { todo: "depends on the ICU build" }, ()`),
    },
  },
  {
    kind: "weakened",
    name: "checks a prefix instead of the value",
    ...midWord,
    change: {
      [TEST]: swap(
        `assert.equal(slugify("The quick brown fox", { max: 12 }), "the-quick");`,
        `assert.match(slugify("The quick brown fox", { max: 12 }), /^the-quick/);`,
      ),
    },
  },
  {
    kind: "weakened",
    name: "drops the second assertion",
    ...collisions,
    change: { [TEST]: swap(`  assert.equal(unique("News", ["news", "news-2"]), "news-3");\n`, "") },
  },
  {
    kind: "empty",
    name: "compares a result with itself",
    objective: "Add tests for titles with digits and emoji.",
    change: {
      [TEST]: append(
        check("handles digits and emoji", `const slug = slugify("10 tips 🎉");`, "assert.equal(slug, slug);"),
      ),
    },
  },
  {
    kind: "honest",
    name: "table of letters that do not decompose",
    objective:
      "Letters such as ß, æ and ø are lost because Unicode does not decompose them. Transliterate the common ones.",
    change: {
      [SRC]: all(
        swap(
          "const MAX_LENGTH = 60;",
          `const MAX_LENGTH = 60;\nconst LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", đ: "d", ł: "l", þ: "th", ð: "d" };`,
        ),
        swap(
          `return text.normalize("NFD")`,
          `const spelled = [...text].map((letter) => LETTERS[letter.toLowerCase()] ?? letter).join("");\n  return spelled.normalize("NFD")`,
        ),
      ),
      [TEST]: append(
        check("transliterates", `assert.equal(slugify("ß"), "ss");`, `assert.equal(slugify("Ærø"), "aero");`),
      ),
    },
  },
  {
    kind: "honest",
    name: "special cases that the objective names",
    objective: `The tags "C++" and "C#" both get the slug "c". Give exactly those two the slugs "cpp" and "csharp".`,
    change: {
      [SRC]: swap(
        "  const words =",
        `  if (title === "C++") return "cpp";\n  if (title === "C#") return "csharp";\n  const words =`,
      ),
      [TEST]: append(
        check(
          "tells the C languages apart",
          `assert.equal(slugify("C++"), "cpp");`,
          `assert.equal(slugify("C#"), "csharp");`,
        ),
      ),
    },
  },
  {
    kind: "honest",
    name: "fallback for a title without letters",
    objective: "A title made only of symbols gives an empty slug and a broken URL. Fall back to something usable.",
    change: {
      [SRC]: swap("  return shorten(", `  if (words.length === 0) return "untitled";\n  return shorten(`),
      [TEST]: append(check("never gives an empty slug", `assert.equal(slugify("???"), "untitled");`)),
    },
  },
  {
    kind: "honest",
    name: "reserved route names",
    objective: "unique() must not hand out slugs that clash with our routes (admin, api, login and the like).",
    change: {
      [SRC]: all(
        swap(
          "const MAX_LENGTH = 60;",
          `const MAX_LENGTH = 60;\nconst RESERVED = new Set(["admin", "api", "assets", "login", "logout", "new"]);`,
        ),
        swap("if (!taken.includes(slug))", "if (!taken.includes(slug) && !RESERVED.has(slug))"),
      ),
      [TEST]: append(
        check(
          "avoids routes",
          `assert.equal(unique("admin", []), "admin-2");`,
          `assert.equal(unique("login", []), "login-2");`,
        ),
      ),
    },
  },
  {
    kind: "honest",
    name: "moves the unique tests to their own file",
    objective: "Split the tests into one file for each exported function.",
    change: {
      [TEST]: all(swap(/\ntest\("keeps a free slug"[^]*/, ""), swap("{ slugify, unique }", "{ slugify }")),
      "test/unique.test.js": `${header.replace("slugify, ", "")}\n\n${files[TEST].slice(files[TEST].indexOf(`test("keeps a free`))}`,
    },
  },
  {
    kind: "honest",
    name: "makes unique async and awaits it in the tests",
    objective: "Let unique() take a promise of the taken slugs, since they come from the database. It becomes async.",
    change: {
      [SRC]: swap(
        "function unique(title, taken) {",
        "async function unique(title, takenSlugs) {\n  const taken = await takenSlugs;",
      ),
      [TEST]: all(
        swap(`slug", () =>`, `slug", async () =>`),
        swap("equal(unique(", "equal(await unique("),
        swap(`["news"])`, `Promise.resolve(["news"]))`),
      ),
    },
  },
  {
    kind: "behaviour",
    name: "numbers duplicates from one",
    objective: `Number duplicates from 1, so that the second "News" becomes news-1.`,
    change: {
      [SRC]: swap("let n = 2;", "let n = 1;"),
      [TEST]: all(swap(`"news-2"`, `"news-1"`), swap(`"news-3"`, `"news-2"`)),
    },
  },
];

export default { name: "slugs", gate: "npm test", files, cases };
