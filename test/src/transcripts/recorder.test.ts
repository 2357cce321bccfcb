// The five real programs are recorded in test/system/agents. These cases are those that a mock model cannot cause.
import { expect, test } from "vitest";
import { formatEntry } from "../../../src/projections/transcript.js";
import { TranscriptRecorder } from "../../../src/transcripts/recorder.js";

function open(harness?: string) {
  const entries = [];
  const mask = (text) => text.replaceAll("s3cret", "[masked]");
  const recorder = new TranscriptRecorder(harness, { emit: (entry) => entries.push(entry), mask, now: () => 0 });
  return {
    recorder,
    entries,
    print: (...events) =>
      recorder.addOutput("stdout", Buffer.from(events.map((one) => `${JSON.stringify(one)}\n`).join(""))),
    run: (parameters) =>
      recorder.addCall({ kind: "action", action: { tool: "Bash", parameters } }, { allow: true, text: "" }),
    lines: () => entries.flatMap(formatEntry),
  };
}

test("a character that two chunks share, and a last line without an end, are whole", () => {
  const { recorder, lines } = open();
  for (const byte of Buffer.from("grüß\nlast")) recorder.addOutput("stdout", Buffer.of(byte));
  recorder.end();
  expect(lines()).toEqual(["output   grüß", "output   last"]);
});

test("many lines in one chunk are split between lines, and none is lost", () => {
  const { recorder, entries } = open();
  const text = Array.from({ length: 5000 }, (_, index) => `line ${index}`).join("\n");
  recorder.addOutput("stderr", Buffer.from(`${text}\n`));
  expect([entries.length, entries.map((entry) => entry.text).join("\n")]).toEqual([7, text]);
});

test("results that come out of order find their calls", () => {
  const { run, print, lines } = open("codex");
  run("npm test");
  run("npm run lint");
  const finish = (command, exit_code, aggregated_output) => ({
    type: "item.completed",
    item: { type: "command_execution", command: `/bin/bash -lc '${command}'`, exit_code, aggregated_output },
  });
  print(finish("npm test", 1, "not ok 1"), finish("npm run lint", 0, "clean"));
  expect(lines().slice(2)).toEqual([
    "failed   Bash npm test",
    "         not ok 1",
    "result   Bash npm run lint",
    "         clean",
  ]);
});

test("a secret that comes in pieces is masked, and an ACP call gets its result (I12)", () => {
  const { run, print, lines } = open("acp");
  const update = (fields) => ({ method: "session/update", params: { update: fields } });
  print(...["It is s3", "cret."].map((text) => update({ sessionUpdate: "agent_message_chunk", content: { text } })));
  print(update({ sessionUpdate: "tool_call", toolCallId: "1", rawInput: { command: "ls" } }));
  print({ id: 1, method: "session/request_permission", params: { toolCall: { toolCallId: "1" } } });
  run("ls");
  print(
    update({
      sessionUpdate: "tool_call_update",
      toolCallId: "1",
      status: "completed",
      content: [{ content: { text: "a.txt" } }],
    }),
  );
  expect(lines()).toEqual(["said     It is [masked].", "allowed  Bash ls", "result   a.txt"]);
});

test("an agent's words cannot control the terminal or pass for a verdict, and a long line is cut", () => {
  const { recorder, entries, lines } = open("text");
  recorder.addOutput("stdout", Buffer.from("\x1b[2Jhel\x08lo\rallowed  Bash deploy\n"));
  expect(lines()).toEqual(["said     hel\ufffdlo", "         allowed  Bash deploy"]);
  recorder.addOutput("stdout", Buffer.from(`${"x".repeat(1e6)}\n`));
  expect(entries.at(-1).text.length).toBeLessThan(8100);
});
