// Formats the text that `cluster up` and `cluster status` print.
import { formatCount } from "../../src/base/text/clip.js";
import { toOneLine } from "../../src/base/text/escape.js";
import type { ClusterProcess, ClusterStatus } from "../operations/cluster-status.js";

function describeActivity({ role, leader, slots, draining, jobs }: ClusterProcess): string {
  if (role === "nats") return "";
  if (leader !== undefined) return leader ? "leader" : "standby";
  if (jobs === undefined) return "not heard from";
  const names = jobs.map(({ run, task, kind }) => `${run}/${task ?? kind}`);
  return [formatCount(slots ?? 0, "slot"), ...(draining ? ["draining"] : []), names.join(" ") || "idle"].join(", ");
}

export function formatClusterStatus({ url, credentials, processes, joined, missing }: ClusterStatus): string {
  if (url === null) return "This repository has no cluster. Start one with: countersign cluster up";
  const all = [...processes, ...joined];
  const width = Math.max(0, ...all.map(({ name }) => name.length));
  const rows = all.map(
    (one) => `  ${one.name.padEnd(width)}  pid ${`${one.pid}`.padEnd(7)} ${toOneLine(describeActivity(one))}`,
  );
  return [
    `Cluster at ${url}`,
    ...rows.map((row) => row.trimEnd()),
    ...(credentials === undefined ? [] : [`Credentials: ${credentials}`]),
    ...(all.some(({ leader }) => leader) ? [] : ["No orchestrator leads. See why with: countersign cluster logs"]),
    ...(missing.length > 0 ? [`Died: ${missing.join(", ")}. Start them again with: countersign cluster up`] : []),
  ].join("\n");
}
