import { expect, test } from "vitest";
import { judgeCase, testPolicy } from "../../src/testing.js";

const noLs = { name: "no-ls", action: ({ action }) => (action.parameters === "ls" ? [{ message: "No." }] : []) };

function only(policy, table) {
  const bodies = [];
  testPolicy((_, body) => bodies.push(body), policy, table);
  return bodies[0]();
}

test.each([
  [{ allows: ["ls"] }, /denies a case that is listed under "allows"/],
  [{ denies: ["pwd"] }, /allows a case that is listed under "denies"/],
  [{ warns: ["ls"] }, /listed under "warns"/],
  [{ denies: [{ action: "ls", findings: [{ message: /Yes/ }] }] }, /other findings/],
  [{ allows: [{ name: "empty" }] }, /exactly one of/],
])("the table %j fails", async (table, message) => {
  await expect(only(noLs, table)).rejects.toThrow(message);
});

test("a policy that throws does not pass for one that denies", async () => {
  const broken = { name: "broken", action: () => Promise.reject(new Error("oops")) };
  await expect(only(broken, { denies: ["ls"] })).rejects.toThrow(/oops/);
});

test("a misspelt column is an error, not an empty table", () => {
  expect(() => only(noLs, { deny: ["ls"] })).toThrow(/no "deny"/);
});

test("a result is shown as the auditor shows it", async () => {
  let seen;
  const result = async ({ changes, read, readBase }) =>
    void (seen = [changes, await read("kept"), await read("gone"), await readBase("gone")]);
  const before = { edited: "a\nb\n", gone: "x\n", kept: "k" };
  await judgeCase({ name: "spy", result }, { before, changes: { edited: "a\nc\n", gone: null } });
  expect(seen).toMatchObject([
    [
      {
        path: "edited",
        status: "modified",
        added: ["c"],
        addedAt: [2],
        removed: ["b"],
        patch: expect.stringContaining("@@ -1,2 +1,2 @@\n a\n-b\n+c\n"),
      },
      { path: "gone", status: "deleted", added: [], removed: ["x"] },
    ],
    "k",
    undefined,
    "x\n",
  ]);
});
