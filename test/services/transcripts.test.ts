import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readTranscript } from "../../services/operations/transcript.js";
import { TranscriptStore } from "../../services/transcripts/store.js";
import { TranscriptSender } from "../../services/worker/transcript-sender.js";

const LABEL = { task: "../a/b", attempt: 1, phase: "execute", job: 2 };
const say = (number, text = "é".repeat(4000)) => ({ kind: "said" as const, number, at: 0, text });
const count = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
const numbersOf = ({ entries }) => entries.map(({ number }) => number);

function createRunFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-test-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  return { folder };
}

test("a transcript is read in bounded pages, forwards and backwards", () => {
  const files = createRunFolder();
  const read = (range) => readTranscript(files, { task: LABEL.task, ...range });
  expect(read({ latest: 5 })).toMatchObject({ labels: [], entries: [] });
  new TranscriptStore(files).append(
    LABEL,
    count(1, 100).map((number) => say(number)),
  );

  const forwards = [read({ offset: 0 })];
  while (forwards.at(-1).next < forwards[0].size) forwards.push(read({ offset: forwards.at(-1).next }));
  expect([forwards.length, forwards.flatMap(numbersOf)]).toEqual([4, count(1, 100)]);
  const backwards = [read({ latest: 3 })];
  expect(backwards[0]).toMatchObject({ label: LABEL, entries: [{ number: 98 }, { number: 99 }, { number: 100 }] });
  while (backwards[0].start > 0) backwards.unshift(read({ latest: Infinity, before: backwards[0].start }));
  expect(backwards.flatMap(numbersOf)).toEqual(count(1, 100));
});

test("a later orchestrator goes on after a torn line, and stores no entry twice (I4)", () => {
  const files = createRunFolder();
  const store = new TranscriptStore(files);
  store.append(LABEL, [say(1), say(2)]);
  const [file] = fs
    .readdirSync(store.folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".jsonl"));
  fs.appendFileSync(path.join(store.folder, file), '{"number":3,"at"');
  new TranscriptStore(files).append(LABEL, [say(2), say(3)]);
  expect(numbersOf(store.read(LABEL, { offset: 0 }))).toEqual([1, 2, 3]);
});

test("of 100 MB of words, a bounded part is sent, with every call and the last words (I11)", async () => {
  const sent = [];
  const sender = new TranscriptSender(
    { now: () => 0, after: () => () => {} },
    async (batch) => sent.push(...batch) > 0,
  );
  const text = "x".repeat(5000);
  for (const number of count(1, 20_000))
    sender.add(number % 5000 === 1 ? { ...say(number, "Read a"), kind: "call", allowed: true } : say(number, text));
  await sender.flush();
  expect(JSON.stringify(sent).length).toBeLessThan(9e6);
  expect(numbersOf({ entries: sent.filter(({ kind }) => kind === "call") })).toEqual([1, 5001, 10_001, 15_001]);
  expect([sent.at(-1).number, sent.some(({ kind }) => kind === "cut")]).toEqual([20_000, true]);
});
