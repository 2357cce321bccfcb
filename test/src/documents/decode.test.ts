import { expect, test } from "vitest";
import { decodeText } from "../../../src/documents/decode.js";

test.each([
  ["a no-break space", "a\u00a0b\u202fc"],
  ["the replacement character", "a\ufffdb"],
  ["one letter", "a"],
  ["nothing", ""],
])("valid UTF-8 that holds %s opens unchanged", (_what, text) => {
  expect(decodeText("plan.md", Buffer.from(text))).toBe(text);
});

test.each([
  ["Latin-1", Buffer.from("one\ncaf\u00e9\n", "latin1"), "plan.md:2: this is not UTF-8 text. Save the file as UTF-8."],
  ["UTF-16 with no byte order mark", Buffer.from("tasks:", "utf16le"), /^plan.md:1: .*UTF-16 with no byte order mark/],
  ["a picture", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0]), "plan.md:1: this is not UTF-8 text."],
])("%s is refused with its cause", (_what, bytes, message) => {
  expect(() => decodeText("plan.md", bytes)).toThrow(message);
});
