// A thread beside a user's policy. It acts even while the policy spins, which the main thread could not.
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
