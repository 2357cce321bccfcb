import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { decodeText } from "../../../src/documents/decode.js";
import { applyEdits } from "../../../src/documents/edits.js";
import { parseData } from "../../../src/documents/parse.js";
import { Problems } from "../../../src/documents/problems.js";
import { parseBundle, serialiseBundle } from "../../../src/plan/bundle.js";
import { scanMarkdown } from "../../../src/plan/markdown/lines.js";
import { writeBack } from "../../../src/plan/write-back.js";
import { PLAN_FILES, fixture, planned } from "../../support/plans.js";

const holds = (property, numRuns = 60) => fc.assert(property, { seed: 7, numRuns });
const STAMP = { run: "r1", date: "2030-01-31" };
const SAVES = {
  plain: (text) => Buffer.from(text),
  windows: (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  utf16: (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  utf16be: (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

/** Applies a change to the text of a file, or of each file of a folder. */
function eachFile(name, text, change) {
  const bundle = parseBundle(text);
  if (!bundle) return change(text, name);
  return serialiseBundle({
    files: Object.fromEntries(
      Object.entries(bundle.files).map(([file, own]) => [file, change(own, `${name}/${file}`)]),
    ),
  });
}

test.each([...PLAN_FILES, "gsd", "tree"])("%s: whatever is synced reads back, and nothing else changes", (name) => {
  const outcome = fc.record({
    done: fc.boolean(),
    added: fc.option(fc.string({ minLength: 1 }).map((text) => `é ${text}.`)),
  });
  const rounds = fc.array(fc.array(outcome, { minLength: 5, maxLength: 5 }), { minLength: 1, maxLength: 2 });
  holds(
    fc.property(rounds, fc.constantFrom(...Object.values(SAVES)), (all, save) => {
      let text = fixture(name);
      for (const round of all) {
        const before = planned(name, text);
        const wanted = before.tasks.map((task, at) => {
          const { done, added } = task.omitted ? { done: false, added: null } : round[at];
          return {
            task,
            done,
            amended:
              added === null
                ? {}
                : {
                    acceptance: [...task.acceptance, added],
                    files: [...(task.files ?? []), `x/${at}/${task.acceptance.length}.js`],
                  },
          };
        });
        const outcomes = new Map(
          wanted.map(
            ({ task, done, amended }) =>
              [task.id, { status: done ? "done" : "pending", commit: "a".repeat(40), amended }] as const,
          ),
        );
        const { edits } = writeBack(before.read, outcomes, STAMP);
        text = eachFile(name, text, (own, file) => {
          const bytes = applyEdits(save(own), edits.get(file) ?? []);
          const result = decodeText(file, bytes);
          expect(bytes).toEqual(save(result));
          return result;
        });
        const after = planned(name, text);
        expect([after.format, after.errors]).toEqual([before.format, []]);
        const lasting = ({ id, title, gate, files, acceptance, commit, omitted }) => ({
          id,
          title,
          gate,
          files,
          acceptance,
          commit,
          omitted,
        });
        expect(after.tasks.map(lasting)).toEqual(
          wanted.map(({ task, done, amended }) => lasting({ ...task, ...amended, ...(done && { omitted: "done" }) })),
        );
      }
    }),
    12,
  );
});

test.each([...PLAN_FILES, "gsd", "tree"])(
  "%s: a damaged copy is read or refused, and never crashes the reader",
  (name) => {
    const scraps = [
      "\n",
      "```",
      "`",
      '"',
      "[",
      "]",
      "{",
      "}",
      ":",
      "#",
      "- [ ] ",
      "<task>",
      "</",
      "<!--",
      "---\n",
      "null",
      "[]",
      "\t",
      "1",
      "*",
    ];
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(30), fc.constantFrom("", ...scraps)), {
      minLength: 1,
      maxLength: 3,
    });
    holds(
      fc.property(damage, (cuts) => {
        const cut = (text, [place, length, scrap]) =>
          text.slice(0, place % text.length) + scrap + text.slice((place % text.length) + length);
        try {
          expect(
            planned(
              name,
              eachFile(name, fixture(name), (text) => cuts.reduce(cut, text)),
            ).tasks.length,
          ).toBeGreaterThan(0);
        } catch (error) {
          if (!(error instanceof Problems)) throw error;
        }
      }),
    );
  },
);

test("a checklist keeps every item once, and every open one behind all that are not parallel to it", () => {
  const item = fc.record({
    mark: fc.constantFrom(" ", "x", "X"),
    bullet: fc.constantFrom("-", "*", "+", "•"),
    parallel: fc.boolean(),
    size: fc.nat(5),
    phase: fc.boolean(),
    red: fc.boolean(),
  });
  holds(
    fc.property(fc.array(item, { minLength: 1, maxLength: 30 }), (items) => {
      const lines = items.map(
        ({ mark, bullet, parallel, size, phase, red }, at) =>
          `${phase ? `## Phase ${at}\n` : ""}${bullet} [${mark}] T${at} ${parallel ? "[P] " : ""}${red && size === 0 ? "Write a failing test" : "作る"}\n${"  - detail\n".repeat(size)}`,
      );
      const { tasks, errors } = planned("p.md", lines.join(""));
      expect([errors, tasks.flatMap((task) => task.items.map(({ id, done }) => [id, done]))]).toEqual([
        [],
        items.map(({ mark }, at) => [`T${at}`, mark !== " "]),
      ]);
      const open = tasks.filter(({ omitted }) => !omitted);
      const behind = new Map<string, Set<string>>();
      const marked = (task) => task.items.every(({ id }) => items[Number(id.slice(1))].parallel);
      for (const [at, task] of open.entries()) {
        behind.set(task.id, new Set(task.needs.flatMap((id) => [id, ...(behind.get(id) ?? [])])));
        for (const earlier of open.slice(0, at))
          expect(behind.get(task.id).has(earlier.id) || (marked(task) && marked(earlier))).toBe(true);
      }
    }),
    150,
  );
});

test("the scanner keeps every line that is not blank, with its place", () => {
  const line = fc.oneof(
    fc.string(),
    fc.constantFrom("", "```", "```js", "~~~", "---", "a: b", "<!--", "-->", "  - [ ] x", "==="),
  );
  holds(
    fc.property(fc.array(line), (lines) => {
      const text = lines.join("\n");
      const found = scanMarkdown("p.md", text).lines.map(({ number, start, end }) => [number, text.slice(start, end)]);
      expect(found).toEqual(lines.map((one, at) => [at + 1, one]).filter(([, one]) => String(one).trim() !== ""));
    }),
    300,
  );
});

test("setting a field in YAML or JSON of any layout changes that field alone", () => {
  const text = fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom("two\nlines\n", "a: b", "# c", "1.10"));
  const record = fc.dictionary(fc.constantFrom("a", "b", "c"), fc.oneof(text, fc.array(text, { maxLength: 3 })), {
    minKeys: 1,
    noNullPrototype: true,
  });
  const layouts = [
    ["p.yaml", (value) => stringify(value)],
    ["p.yaml", (value) => stringify(value, { indentSeq: false, indent: 4 })],
    ["p.yaml", (value) => stringify(value, { collectionStyle: "flow" })],
    ["p.json", (value) => JSON.stringify(value)],
    ["p.json", (value) => JSON.stringify(value, undefined, "\t")],
  ] as const;
  holds(
    fc.property(record, record, record, fc.constantFrom(...layouts), (first, second, fields, [file, write]) => {
      const source = write({ tasks: [first, second] });
      const edited = applyEdits(Buffer.from(source), parseData(file, source).set(["tasks", 0], fields));
      expect(parseData(file, edited.toString()).value).toEqual({ tasks: [{ ...first, ...fields }, second] });
    }),
    400,
  );
});
