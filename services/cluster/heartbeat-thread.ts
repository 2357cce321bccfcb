// Runs in a thread of a worker's process. While the main thread computes, this sends its jobs' heartbeats.
import { parentPort, workerData } from "node:worker_threads";
import { openConnection } from "../nats/connection.js";
import { TIMING } from "../system/clock.js";
import type { Heartbeat, ThreadData } from "./spare-heartbeats.js";

/** A main thread that is silent for this many beats counts as hung, and its jobs are given to another worker. */
const MOST_BEATS = 600;

const { access, role } = workerData as ThreadData;
let heartbeats: Heartbeat[] = [];
let missed = 0;
parentPort?.on("message", (latest: Heartbeat[]) => ([heartbeats, missed] = [latest, 0]));
const { bus } = await openConnection(access, role);
setInterval(() => {
  if (++missed < 2 || missed > MOST_BEATS) return;
  for (const { subject, message } of heartbeats) bus.request(subject, message, TIMING.requestMs).catch(() => {});
}, TIMING.beatMs);
