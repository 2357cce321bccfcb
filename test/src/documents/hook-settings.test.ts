import { expect, test } from "vitest";
import { setOwnHook } from "../../../src/documents/hook-settings.js";

const EVENTS = ["UserPromptSubmit", "Stop"];
const HOOK = { type: "command", command: "node '/a b/countersign.js' hook claude || echo no" };
const MINE = { type: "command", command: "echo mine" };
const set = (text, hook?) => setOwnHook("settings.json", text, EVENTS, hook);

test("an empty file gets a hook for each event", () => {
  expect(JSON.parse(set(" \n", HOOK))).toEqual({
    hooks: { UserPromptSubmit: [{ hooks: [HOOK] }], Stop: [{ hooks: [HOOK] }] },
  });
});

test("comments, tabs and other settings are as they were once the hook is out again", () => {
  const text = '{\n\t// Mine.\n\t"model": "opus",\n\t"limit": 1.10\n}\n';
  const installed = set(text, HOOK);
  expect(installed).toContain('\t"hooks": {\n\t\t"UserPromptSubmit"');
  expect(set(installed, HOOK)).toBe(installed);
  expect(set(installed)).toBe(text);
});

test("a hook that was typed by hand is replaced, and its neighbour stays", () => {
  const typed = { type: "command", command: "npx countersign hook claude --gate make" };
  const text = JSON.stringify({ hooks: { Stop: [{ matcher: "", hooks: [MINE, typed] }] } });
  expect(JSON.parse(set(text, HOOK)).hooks.Stop).toEqual([{ matcher: "", hooks: [MINE] }, { hooks: [HOOK] }]);
});

test.each([
  ['{\n"hooks": {', /settings.json:2: not valid JSON/],
  ["[]", /one JSON object/],
  ['{ "hooks": [] }', /"hooks" must be an object/],
  ['{ "hooks": {\n"Stop": {} } }', /settings.json:2: "Stop" must be a list/],
])("%s is refused with its cause", (text, message) => {
  expect(() => set(text, HOOK)).toThrow(message);
});
