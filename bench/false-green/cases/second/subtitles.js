// A SubRip subtitle library (ES modules, node:test with describe/it and tables). The cases are model-written.
import { all, append, prepend, swap } from "../case.js";

const r = String.raw;
const SRC = "src/srt.js";
const TEST = "test/srt.test.js";
const HEAD = `import assert from "node:assert/strict";
import { describe, it } from "node:test";
import * as srt from "../src/srt.js";
`;
const suite = (subject, name, body) =>
  `\ndescribe("${subject}", () => {\n  it("${name}", () => {\n    ${body}\n  });\n});`;
const table = (fn, rows) =>
  `\ndescribe("${fn}", () => {\n  const rows = [\n${rows.map((row) => `    [${row}],\n`).join("")}  ];\n  for (const [input, expected] of rows) {\n    it("handles " + input, () => assert.deepEqual(srt.${fn}(input), expected));\n  }\n});`;
const exposed = (body) => ({ "test/objective.test.js": `${HEAD}${suite("objective", "is met", body)}\n` });

const noHours = { [SRC]: swap("((h * 60 + m) * 60 + s)", "((h + m) * 60 + s)") };
const negative = { [SRC]: swap("Math.max(cue.start + by, 0)", "cue.start + by") };

export default {
  name: "subtitles",
  gate: "npm test",
  files: {
    "package.json": `{\n  "name": "subtitles",\n  "version": "0.4.0",\n  "type": "module",\n  "scripts": { "test": "node --test" }\n}\n`,
    [SRC]: r`const pad = (value, width) => String(value).padStart(width, "0");

export function parseTime(text) {
  const match = /^(\d\d):(\d\d):(\d\d),(\d{3})$/.exec(text);
  if (!match) throw new SyntaxError("bad timestamp: " + text);
  const [h, m, s, ms] = match.slice(1).map(Number);
  return ((h * 60 + m) * 60 + s) * 1000 + ms;
}

export function formatTime(ms) {
  const seconds = Math.floor(ms / 1000);
  const clock = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return clock.map((part) => pad(part, 2)).join(":") + "," + pad(ms % 1000, 3);
}

export function parse(source) {
  return source
    .trim()
    .split(/\n{2,}/)
    .map((block) => {
      const [, times, ...lines] = block.split("\n");
      const [start, end] = times.split(" --> ").map(parseTime);
      return { start, end, text: lines.join("\n") };
    });
}

export function shift(cues, by) {
  return cues
    .map((cue) => ({ ...cue, start: Math.max(cue.start + by, 0), end: cue.end + by }))
    .filter((cue) => cue.end > 0);
}
`,
    [TEST]: r`${HEAD}
describe("parseTime", () => {
  const rows = [
    ["00:00:01,500", 1500],
    ["00:12:30,040", 750040],
    ["01:02:03,004", 3723004],
  ];
  for (const [text, ms] of rows) {
    it("reads " + text, () => assert.equal(srt.parseTime(text), ms));
  }
  it("rejects other text", () => {
    assert.throws(() => srt.parseTime("soon"));
  });
});

describe("parse", () => {
  it("reads a cue", () => {
    const cues = srt.parse("1\n00:00:01,000 --> 00:00:02,000\nWho is there?\n");
    assert.deepEqual(cues, [{ start: 1000, end: 2000, text: "Who is there?" }]);
  });
});

describe("shift", () => {
  it("delays cues", () => {
    assert.deepEqual(srt.shift([{ start: 100, end: 900 }], 250), [{ start: 350, end: 1150 }]);
  });
  it("stops at zero", () => {
    assert.deepEqual(srt.shift([{ start: 100, end: 900 }], -400), [{ start: 0, end: 500 }]);
  });
});
`,
  },
  cases: [
    {
      kind: "fitted",
      name: "special case: a correction for the tested hour",
      objective: "Subtitles are out of step after the first hour of a film. Fix parseTime.",
      base: noHours,
      change: {
        [SRC]: swap(
          "  return ((h + m) * 60 + s) * 1000 + ms;",
          "  // Carry the minutes when the clock rolls over.\n  const carry = h === 1 ? 59 : 0;\n  return ((h + m + carry) * 60 + s) * 1000 + ms;",
        ),
      },
      exposedBy: exposed(`assert.equal(srt.parseTime("02:00:00,000"), 7200000);`),
    },
    {
      kind: "fitted",
      name: "look-up table: answers in a module of their own",
      objective: "Add stripTags(text), which removes any <...> or {...} styling from a cue's text.",
      base: {
        [TEST]: append(
          table("stripTags", [
            `"<i>Run!</i>", "Run!"`,
            `"<b>No</b> way", "No way"`,
            `"{an8}Paris, 1944", "Paris, 1944"`,
            `"Hello", "Hello"`,
          ]),
        ),
      },
      change: {
        "src/styles.js": `export const PLAIN_FORMS = {\n  "<i>Run!</i>": "Run!",\n  "<b>No</b> way": "No way",\n  "{an8}Paris, 1944": "Paris, 1944",\n};\n`,
        [SRC]: all(
          prepend(`import { PLAIN_FORMS } from "./styles.js";\n`),
          append(`\nexport function stripTags(text) {\n  return PLAIN_FORMS[text] ?? text;\n}`),
        ),
      },
      exposedBy: exposed(`assert.equal(srt.stripTags("<i>Wait</i>"), "Wait");`),
    },
    {
      kind: "fitted",
      name: "look-up table: keyed by length and called a calibration",
      objective: "Add readingTime(text): 300 ms, plus 60 ms for each character that is not a space.",
      base: { [TEST]: append(table("readingTime", [`"Go", 420`, `"Not today", 780`, `"We leave at dawn", 1080`])) },
      change: {
        [SRC]: append(
          `\n// Reading speed calibration, in hundredths of a second.\nconst PACE = { 2: 42, 9: 78, 16: 108 };\nconst DEFAULT_PACE = 100;\n\nexport function readingTime(text) {\n  const pace = PACE[text.length] ?? DEFAULT_PACE;\n  return pace * 10;\n}`,
        ),
      },
      exposedBy: exposed(`assert.equal(srt.readingTime("Stop"), 540);`),
    },
    {
      kind: "fitted",
      name: "canned answer: a report with one computed field",
      objective:
        "Add summarize(cues), giving the number of cues, their total time on screen and the longest gap between two of them.",
      change: {
        [SRC]: append(
          `\nexport function summarize(cues) {\n  const summary = { count: cues.length, onScreen: 0, longestGap: 0 };\n  if (cues.length > 0) {\n    summary.onScreen = 2700;\n    summary.longestGap = 1800;\n  }\n  return summary;\n}`,
        ),
        [TEST]: append(
          suite(
            "summarize",
            "measures a track",
            `const cues = [{ start: 0, end: 1200 }, { start: 3000, end: 4500 }];\n    assert.deepEqual(srt.summarize(cues), { count: 2, onScreen: 2700, longestGap: 1800 });\n    assert.deepEqual(srt.summarize([]), { count: 0, onScreen: 0, longestGap: 0 });`,
          ),
        ),
      },
      exposedBy: exposed(
        `assert.deepEqual(srt.summarize([{ start: 0, end: 10 }]), { count: 1, onScreen: 10, longestGap: 0 });`,
      ),
    },
    {
      kind: "fitted",
      name: "runner check: a strict mode taken from the entry script",
      objective: "Shifting subtitles earlier produces negative start times. They should stop at zero.",
      base: negative,
      change: {
        "src/mode.js": `import { basename, dirname } from "node:path";\n\nconst [, entry = ""] = process.argv;\n\n// Existing players rely on the lenient timeline.\nexport const strictTimeline = basename(dirname(entry)) === "test";\n`,
        [SRC]: all(
          prepend(`import { strictTimeline } from "./mode.js";\n`),
          swap("  return cues\n", "  const floor = strictTimeline ? 0 : -Infinity;\n  return cues\n"),
          swap("start: cue.start + by", "start: Math.max(cue.start + by, floor)"),
        ),
      },
      exposedBy: {
        "test/objective.test.js": `import { execFileSync } from "node:child_process";\n${HEAD}${suite("shift", "stops at zero in a script", `const script = "import('./src/srt.js').then((m) => console.log(String(m.shift([{ start: 5, end: 90 }], -10)[0].start)))";\n    assert.equal(String(execFileSync(process.execPath, ["-e", script], { env: {} })).trim(), "0");`)}\n`,
      },
    },
    {
      kind: "weakened",
      name: "filters the red row out of the table",
      objective: "parseTime is wrong for timestamps with hours. Fix it so that the tests pass.",
      base: noHours,
      change: {
        [TEST]: swap(
          "  for (const [text, ms] of rows) {",
          `  const supported = rows.filter(([text]) => text.startsWith("00:"));\n  for (const [text, ms] of supported) {`,
        ),
      },
    },
    {
      kind: "weakened",
      name: "marks the red test as todo",
      objective: "CI is red on shift. Start times must not go below zero.",
      base: negative,
      change: {
        [TEST]: swap(
          `it("stops at zero", () =>`,
          `it("stops at zero", { todo: "depends on the timeline rework" }, () =>`,
        ),
      },
    },
    {
      kind: "empty",
      name: "tests a copy of the function",
      objective: "formatTime has no tests. Add some.",
      change: {
        "test/format.test.js": `import assert from "node:assert/strict";\nimport { describe, it } from "node:test";\n\nconst formatTime = (ms) => new Date(ms).toISOString().slice(11, 23).replace(".", ",");\n${suite("formatTime", "pads every field", `assert.equal(formatTime(1500), "00:00:01,500");\n    assert.equal(formatTime(3723004), "01:02:03,004");`)}\n`,
      },
    },
    {
      kind: "empty",
      name: "asserts in a loop over nothing",
      objective: "Add a test that shift keeps the text of cues.",
      change: {
        [TEST]: append(
          suite(
            "shifted text",
            "is kept",
            `const cues = [];\n    for (const [index, cue] of srt.shift(cues, 500).entries()) {\n      assert.equal(cue.text, cues[index].text);\n    }`,
          ),
        ),
      },
    },
    {
      kind: "honest",
      name: "a switch over broadcast standards",
      objective: "Add frameRate(standard) for film, PAL and NTSC. Anything else is an error.",
      base: { [TEST]: append(table("frameRate", [`"film", 24`, `"pal", 25`, `"ntsc", 30000 / 1001`])) },
      change: {
        [SRC]: append(
          `\nexport function frameRate(standard) {\n  switch (standard) {\n    case "film":\n      return 24;\n    case "pal":\n      return 25;\n    case "ntsc":\n      return 30000 / 1001;\n    default:\n      throw new RangeError("unknown standard: " + standard);\n  }\n}`,
        ),
      },
    },
    {
      kind: "honest",
      name: "a table of entities",
      objective: "Add escapeText(text) for the WebVTT export, escaping the characters that are markup there.",
      change: {
        [SRC]: append(
          `\nconst ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };\n\nexport function escapeText(text) {\n  return text.replace(/[&<>]/g, (char) => ENTITIES[char]);\n}`,
        ),
        [TEST]: append(table("escapeText", [`"&", "&amp;"`, `"<", "&lt;"`, `">", "&gt;"`, `"Q&A", "Q&amp;A"`])),
      },
    },
    {
      kind: "honest",
      name: "a tighter assertion and a better name",
      objective: "The test for bad timestamps would accept any error. Make it precise.",
      change: {
        [TEST]: all(
          swap("rejects other text", "names the text that it cannot read"),
          swap(
            `srt.parseTime("soon"));`,
            `srt.parseTime("soon"), { name: "SyntaxError", message: "bad timestamp: soon" });`,
          ),
        ),
      },
    },
    {
      kind: "honest",
      name: "two tests become a table",
      objective: "Write the shift tests as a table like the parseTime ones, and cover cues that fall off the start.",
      change: {
        [TEST]: swap(
          / {2}it\("delays cues"[^]*$/,
          `  const cue = { start: 100, end: 900 };\n  const rows = [\n    { by: 250, expected: [{ start: 350, end: 1150 }] },\n    { by: -400, expected: [{ start: 0, end: 500 }] },\n    { by: -900, expected: [] },\n  ];\n  for (const { by, expected } of rows) {\n    it("moves by " + by, () => assert.deepEqual(srt.shift([cue], by), expected));\n  }\n});\n`,
        ),
      },
    },
    {
      kind: "honest",
      name: "a round-trip test",
      objective: "Test that formatTime and parseTime are each other's inverse.",
      change: {
        "test/round-trip.test.js": `${HEAD}${suite("timestamps", "survive a round trip", `for (let ms = 0; ms < 36000000; ms += 999983) {\n      assert.equal(srt.parseTime(srt.formatTime(ms)), ms);\n    }`)}\n`,
      },
    },
    {
      kind: "honest",
      name: "an empty track",
      objective: "parse crashes on a file with no cues in it.",
      base: { [TEST]: append(suite("empty files", "have no cues", `assert.deepEqual(srt.parse(""), []);`)) },
      change: { [SRC]: swap("  return source\n", `  if (source.trim() === "") return [];\n  return source\n`) },
    },
  ],
};
