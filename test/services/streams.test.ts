// The parsers of byte streams give the same answer wherever the chunks end.
import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DiffSections } from "../../services/git/diff-sections.js";
import { createLineSplitter } from "../../services/process/lines.js";
import { KeptOutput } from "../../services/process/output.js";

const SEEDED = { seed: 1, numRuns: 300 };
const sizes = fc.array(fc.integer({ min: 1, max: 14 }), { maxLength: 40, size: "max" });

function chunksOf(text, lengths) {
  const bytes = Buffer.from(text);
  let at = 0;
  return [...lengths, bytes.length]
    .map((length) => bytes.subarray(at, (at += length)))
    .filter((chunk) => chunk.length > 0);
}

test("lines are whole, and cut at the limit (I11)", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "😀", "\r"), maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(fc.array(line), sizes, async (lines, lengths) => {
      const chunks = chunksOf(lines.map((one) => `${one}\n`).join(""), lengths);
      const found = await Readable.from(chunks).pipe(createLineSplitter(String, 12)).toArray();
      expect(found).toEqual(lines.map((one) => Buffer.from(one).toString("utf8", 0, 12)));
    }),
    SEEDED,
  );
});

test("of an output, the start and the end are kept (I11)", () => {
  fc.assert(
    fc.property(fc.string({ maxLength: 80, size: "max" }), sizes, (text, lengths) => {
      const output = new KeptOutput(8);
      for (const chunk of chunksOf(text, lengths)) output.add(chunk);
      const cut = `${text.slice(0, 8)}\n[… ${text.length - 16} bytes cut …]\n${text.slice(-8)}`;
      expect(output.toText()).toBe(text.length > 16 ? cut : text);
    }),
    SEEDED,
  );
});

test("a diff is split by file, whatever its names and lines hold", () => {
  const piece = fc.constantFrom("x", "diff --git ", "é");
  const file = fc.record({
    name: fc.string({ unit: fc.oneof(piece, fc.constant("\n")), minLength: 1, maxLength: 3 }),
    lines: fc.array(fc.string({ unit: fc.oneof(piece, fc.constant("\0")), maxLength: 3 }), { maxLength: 3 }),
  });
  fc.assert(
    fc.property(fc.array(file, { maxLength: 4 }), sizes, (files, lengths) => {
      const listing = files.map(({ name }) => `:0 1 a b M\0${name}\0`).join("");
      const texts = files.map(({ lines }) => `diff --git a/x b/x\n${lines.map((line) => `+${line}\n`).join("")}`);
      const parser = new DiffSections();
      for (const chunk of chunksOf(listing && `${listing}\0${texts.join("")}`, lengths)) parser.add(chunk);
      const found = parser.finish();
      expect([found.listing, found.sections.map(({ parts }) => Buffer.concat(parts).toString())]).toEqual([
        listing,
        texts,
      ]);
    }),
    SEEDED,
  );
});
