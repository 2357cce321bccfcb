// This thread watches a user's policy. Unlike the main thread, it can act while the policy is stuck in a loop.
import fs from "node:fs";
import { workerData } from "node:worker_threads";
import { LIMITS } from "../../src/base/limits.js";

const auditor = workerData as number;

setInterval(() => {
  const greedy = process.memoryUsage.rss() > LIMITS.policyBytes;
  if (!greedy && process.ppid === auditor) return;
  try {
    if (greedy) fs.writeSync(2, `It took more than ${LIMITS.policyBytes / 2 ** 20} MiB of memory.\n`);
  } finally {
    process.kill(-process.pid, "SIGKILL");
  }
}, 50);
