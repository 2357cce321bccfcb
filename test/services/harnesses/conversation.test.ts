import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { AgentConversation, findCheckoutWishes } from "../../../services/harnesses/conversation.js";

const CWD = "/cache/executor-2/tree";
const task = { id: "a", agent: "claude", model: { plan: "large", exec: "large" } };
const proposing = { run: "r1", id: 2, phase: "propose", task, account: "one", base: "0", settings: { agents: {} } };
const executing = { ...proposing, id: 5, follows: 2, phase: "execute" };

/** Returns a store that holds the conversation of a proposal. */
function keepProposal() {
  const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "countersign-test-")));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  const [store, history] = [`${top}/store`, `${top}/history.jsonl`];
  const open = (job, cwd = CWD) => new AgentConversation(store, job, cwd);
  const first = open(proposing);
  first.id = "first";
  fs.writeFileSync(history, "");
  first.claim(history);
  first.keep(["told"]);
  return { store, history, open };
}

test("a conversation outlasts a review, which cannot see it, and is continued once", () => {
  const { history, open } = keepProposal();
  expect(open({ ...executing, phase: "review" }).id).toBeUndefined();
  expect(fs.existsSync(history)).toBe(false);
  expect(open(executing)).toMatchObject({ id: "first", told: ["told"] });
  expect(fs.existsSync(history)).toBe(true);
  // This is what follows a crash.
  expect(open({ ...executing, id: 6 }).told).toBeUndefined();
});

test.each([
  ["a new attempt", { follows: undefined }],
  ["a phase in between, on another machine", { follows: 4 }],
  ["another account", { account: "two" }],
  ["another model", { task: { ...task, model: { plan: "large", exec: "small" } } }],
  ["an amended task", { task: { ...task, objective: "New." } }],
  ["another path", {}, "/cache/executor-0/tree"],
])("%s starts afresh, and leaves nothing", (_, change, cwd = CWD) => {
  const { store, open } = keepProposal();
  expect(open({ ...executing, ...change }, cwd).id).toBeUndefined();
  expect(fs.readdirSync(store)).toEqual([]);
});

test("a task asks for the checkout of its conversation, and others avoid it", () => {
  const { store } = keepProposal();
  const wishesOf = (id) => findCheckoutWishes(store, { ...executing, task: { id } } as never);
  expect([wishesOf("a"), wishesOf("b")]).toEqual([
    { preferred: "executor-2", avoided: [] },
    { avoided: ["executor-2"] },
  ]);
});
