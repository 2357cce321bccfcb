// Seeded properties of the small parsers. Plans, the shell, test files and the log have theirs beside their other tests.
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { escapePattern, matchesAny, normaliseInsidePath } from "../../src/base/paths/globs.js";
import { parseDuration } from "../../src/base/text/duration.js";
import { readClosingBlock } from "../../src/briefs/closing-block.js";
import { decodeText } from "../../src/documents/decode.js";
import { parseData } from "../../src/documents/parse.js";
import { Problems } from "../../src/documents/problems.js";
import { parseAgentJson } from "../../src/model/agent-output.js";
import { countTasks } from "../../src/plan/count-tasks.js";
import { findPrivateKeys } from "../../src/secrets/private-keys.js";

const holds = (property) => fc.assert(property, { seed: 1, numRuns: 200 });
const madeOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: "max" });
const awkward = madeOf(..."{}[]:,-#&*!|>\"'\\ \n\tx1é", "tasks", "\n- ", "\n  - ");
const anyText = fc.oneof(awkward, fc.string({ unit: "binary" }));
const { value: document } = fc.letrec((self) => ({
  value: fc.dictionary(fc.constantFrom("a", "b c", "tasks"), self("inner"), { noNullPrototype: true }),
  inner: fc.oneof({ maxDepth: 3 }, awkward, fc.array(self("inner"), { maxLength: 3 }), self("value")),
}));

test("YAML and JSON are read back as they were written, and their tasks are counted without reading them", () => {
  holds(
    fc.property(document, fc.boolean(), (value: { tasks?: unknown }, indentSeq) => {
      for (const [file, text] of [
        ["a.json", JSON.stringify(value)],
        ["a.yaml", stringify(value, { indentSeq, blockQuote: false, doubleQuotedAsJSON: true })],
      ]) {
        expect(parseData(file, text).value).toEqual(value);
        expect(countTasks(text)).toBe(Array.isArray(value.tasks) ? value.tasks.length : 0);
      }
    }),
  );
});

test("any other text or bytes are read, or refused with the file's name", () => {
  holds(
    fc.property(
      fc.oneof(
        anyText.map((text) => Buffer.from(text)),
        fc.uint8Array(),
      ),
      fc.constantFrom("a.json", "a.yaml"),
      (bytes, file) => {
        try {
          const text = decodeText(file, bytes);
          countTasks(text);
          parseData(file, text);
        } catch (error) {
          expect(error).toBeInstanceOf(Problems);
          expect(error.message).toContain(file);
        }
      },
    ),
  );
});

test("text is the same in each encoding, whatever its line ends", () => {
  holds(
    fc.property(madeOf("a", "é", "😀", "\n"), (text) => {
      const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
      const forms = [Buffer.from(windows), Buffer.from(windows, "utf16le"), Buffer.from(windows, "utf16le").swap16()];
      expect(forms.map((bytes) => decodeText("a", bytes))).toEqual([text, text, text]);
    }),
  );
});

test("an agent's line is an object or nothing", () => {
  holds(
    fc.property(anyText, document, (noise, value) => {
      expect(parseAgentJson(JSON.stringify(value))).toEqual(value);
      expect(parseAgentJson(noise) ?? {}).toBeTypeOf("object");
    }),
  );
});

test("the last closing block is the report, whatever was printed before it", () => {
  const noise = fc.oneof(anyText, madeOf("RESULT: DONE", "STATUS: PASS", "SUMMARY:", "\n", "```", " x"));
  holds(
    fc.property(noise, fc.constantFrom("PASS", "ISSUES", "BLOCKED"), (before, status) => {
      const report = readClosingBlock(`${before}\n\nSTATUS: ${status}\nSUMMARY: last\nFILES: a, b\n`, "gate");
      expect(report).toMatchObject({ status, summary: "last", files_modified: ["a", "b"] });
    }),
  );
});

test("a time is the sum of its parts, and nothing else is a time", () => {
  holds(
    fc.property(fc.nat(99), fc.nat(99), fc.integer({ min: 1, max: 999 }), awkward, (hours, seconds, ms, noise) => {
      expect(parseDuration(`${hours}h ${seconds}s${ms}ms`)).toBe(hours * 3_600_000 + seconds * 1000 + ms);
      expect(parseDuration(noise)).toBeUndefined();
    }),
  );
});

test("a literal pattern matches its path, and a path that is inside never climbs out", () => {
  holds(
    fc.property(madeOf(..."ab*?[]{}()!+@|é "), madeOf("..", ".", "/", "a", ".git"), (name, steps) => {
      expect(matchesAny([escapePattern(`src/${name}x`)], `src/${name}x`)).toBe(true);
      expect(normaliseInsidePath(steps) ?? "").not.toMatch(/^\/|(^|\/)(\.\.|\.git)(\/|$)/);
    }),
  );
});

test("a private key is found whatever surrounds it", () => {
  const [start, end] = ["BEGIN", "END"].map((word) => `-----${word} RSA PRIVATE KEY-----`);
  holds(
    fc.property(anyText, fc.base64String({ minLength: 32, maxLength: 64 }), anyText, (before, body, after) => {
      const key = `${start}\n${body}\n${end}`;
      expect(findPrivateKeys(before + key + after)).toEqual([{ text: key, sample: body }]);
    }),
  );
});
