import { expect, test } from "vitest";
import { toAcpActions } from "../../../services/harnesses/acp-actions.js";
import { describeAction } from "../../../src/model/actions.js";
import { toolCallSchema } from "../../../src/transcripts/readers/acp-updates.js";

const at = (...paths) => paths.map((path) => ({ path }));

test.each([
  [{ kind: "execute", title: "Push", rawInput: { command: "git push" } }, ["Bash git push"]],
  [{ kind: "execute", title: "`git push`" }, ["Bash git push"]],
  [{ kind: "execute", rawInput: { command: ["sh", "-c", "a b"], cwd: "/repo/x" } }, ["Bash cd x && sh -c 'a b'"]],
  [{ kind: "execute", title: "Run", rawInput: "git push" }, ["Bash git push"]],
  [{ kind: "execute", title: "Run", rawInput: ["git", "push"] }, ["Bash git push"]],
  [{ kind: "edit", locations: at("file:///repo/a%20b") }, ["Edit /repo/a b"]],
  [{ rawInput: { cmd: "rm a" } }, ["Bash rm a"]],
  [{ kind: "execute", rawInput: { command: "git", args: ["push", "a b"] } }, ["Bash git push 'a b'"]],
  [{ kind: "edit", locations: at("a"), content: [{ path: "b", newText: "new" }] }, ["Edit a", "Write b"]],
  [{ kind: "other", content: [{ path: "a", oldText: "old", newText: "new" }] }, ["Edit a"]],
  [{ kind: "edit", rawInput: { filepath: "a" } }, ["Edit a"]],
  [{ kind: "edit", title: "Something" }, ["Edit Something"]],
  [{ kind: "delete", locations: at("a", "b") }, ["Delete a", "Delete b"]],
  [{ kind: "move", locations: at("a", "b") }, ["Delete a", "Edit b"]],
  [{ kind: "read", locations: at("/etc/a") }, ["Read /etc/a"]],
  [{ kind: "search", rawInput: { pattern: "x" } }, ["Read ."]],
  [{ kind: "fetch", title: "A page" }, ['Fetch {"title":"A page"}']],
])("%j is audited as %j", (call, expected) => {
  expect(toAcpActions(toolCallSchema.parse({ toolCallId: "1", ...call }), "/repo").map(describeAction)).toEqual(
    expected,
  );
});
