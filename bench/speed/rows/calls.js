// One audited call, as the agent sees it: from its request, over the pipe, until it has read the logged decision.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { inTurn, timed, withProject } from "../temporary-project.js";

const CALLS = 2000;
const PEERS = fileURLToPath(new URL("../peers", import.meta.url));
const CALLER = fileURLToPath(new URL("../agents/caller.js", import.meta.url));

async function langGraphStep() {
  if (!fs.existsSync(path.join(PEERS, "node_modules"))) {
    await execa("npm", ["install", "--no-package-lock", "--no-audit", "--no-fund"], { cwd: PEERS });
  }
  return withProject(1, async (project) => {
    return Number((await project.node(path.join(PEERS, "langgraph.js"), "../checkpoints.db", String(CALLS))).stdout);
  });
}

function auditedCall(clustered) {
  const plan = { tasks: [{ id: "calls", mode: "direct", files: ["src/**", "ms"], gate: "true" }] };
  const caller = { harness: "jsonl", command: [process.execPath, CALLER, String(CALLS)] };
  const config = { agent: "caller", agents: { caller } };
  return withProject(50, async (project) => {
    await (clustered ? project.runInCluster([], plan, config) : project.run(plan, config));
    return Number((await project.exec("git", "show", "countersign/r1:ms")).stdout);
  });
}

/** The least that a durable call can cost on this disk. */
function syncedAppend() {
  return withProject(1, async (project) => {
    const handle = fs.openSync(path.join(project.folder, "floor"), "a");
    const ms = await timed(() => {
      for (let count = 0; count < CALLS; count++) {
        fs.writeSync(handle, "x".repeat(400));
        fs.fdatasyncSync(handle);
      }
    });
    fs.closeSync(handle);
    return `a bare synced append takes ${(ms / CALLS).toFixed(2)} ms`;
  });
}

export const call = {
  work: "an audited call, in process",
  beside: "a LangGraph step",
  atMost: 0.5,
  measure: async () => ({ ...(await inTurn(3, () => auditedCall(false), langGraphStep)), note: await syncedAppend() }),
};

export const clusterCall = {
  work: "an audited call, in a cluster",
  beside: "a LangGraph step",
  atMost: 2,
  measure: () => inTurn(3, () => auditedCall(true), langGraphStep),
};
