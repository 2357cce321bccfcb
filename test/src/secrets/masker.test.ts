import fc from "fast-check";
import { expect, test } from "vitest";
import { Masker } from "../../../src/secrets/masker.js";

function maskerOf(...values) {
  const masker = new Masker();
  masker.add(values.map((value, index) => ({ name: `K${index}`, value })));
  return masker;
}

test("a stream is masked as its whole text would be, wherever its chunks end (I12)", () => {
  const text = (least, most) =>
    fc.string({ unit: fc.constantFrom("a", "b", "é", "\n", "*"), minLength: least, maxLength: most });
  const cases = [
    fc.array(text(4, 7), { minLength: 1, maxLength: 3 }),
    fc.array(fc.oneof(text(0, 5), fc.nat(2))),
    fc.array(fc.nat(6)),
  ] as const;
  fc.assert(
    fc.property(...cases, (values, parts, sizes) => {
      const masker = maskerOf(...values);
      const whole = parts.map((part) => (typeof part === "number" ? values[part % values.length] : part)).join("");
      const [stream, bytes] = [masker.createStreamMask(), Buffer.from(whole)];
      let at = 0;
      const pieces = [...sizes, bytes.length].map((size) => stream(bytes.subarray(at, (at += size))));
      expect(Buffer.concat([...pieces, stream()]).toString()).toBe(masker.maskText(whole));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a stream holds back only what may be the start of a secret", () => {
  const stream = maskerOf("hunter2-abc").createStreamMask();
  expect(["a line\n", "and hun", "gry\n"].map((chunk) => stream(Buffer.from(chunk)).toString())).toEqual([
    "a line\n",
    "and ",
    "hungry\n",
  ]);
});

const VALUE = 'pa"ss/wo rd+0123456789abc';
test.each([
  ["in JSON", JSON.stringify({ key: VALUE })],
  ["in JSON inside JSON", JSON.stringify(JSON.stringify({ key: VALUE }))],
  ["in a URL", `https://example.com/?key=${encodeURIComponent(VALUE)}`],
  ["in base64", Buffer.from(`${VALUE}\n`).toString("base64")],
])("a value is masked %s", (_where, text) => {
  expect(maskerOf(VALUE).maskText(text)).toContain("[masked K0]");
});

test("each long line of a value is masked by itself, and strings are masked at any depth", () => {
  const masker = maskerOf("first-line-of-the-value\nsecond-line-of-the-value");
  expect(masker.maskValue({ list: [{ text: "> second-line-of-the-value" }, 3, null] })).toEqual({
    list: [{ text: "> [masked K0]" }, 3, null],
  });
});

test("a secret with a colour inside it is masked, and other text keeps its colours", () => {
  const masker = maskerOf("hunter2-abc");
  expect(masker.maskText("KEY=\x1b[01;31m\x1b[Khunter\x1b[m\x1b[K2-abc")).toBe("KEY=[masked K0]");
  expect(masker.maskText("\x1b[31mred\x1b[0m hunter2-abc")).toBe("\x1b[31mred\x1b[0m [masked K0]");
});
