// What the steps of one executor job share.
import { requireDefined } from "../../src/base/errors.js";
import type { PhaseJob } from "../../src/protocol/messages.js";
import type { Lease } from "../checkouts/pool.js";
import { buildLaunchOptions } from "../checkouts/setup.js";
import type { Guidance } from "../harnesses/guidance.js";
import type { LaunchOptions } from "../process/launch.js";
import type { Link } from "../worker/worker.js";
import type { Workspace } from "../worker/workspace.js";

export interface PhaseContext {
  workspace: Workspace;
  job: PhaseJob;
  link: Link;
  /** `lease` leaves the checkout, and the commit that holds the attempt's work so far. */
  lease?: Lease;
  earlierWork: string | null;
  /** `setUp` leaves the tree of the attempt's base, and the instructions and settings for its agent. */
  baseTree?: string;
  guidance?: Guidance;
  /** `restoreWork` sets this when the agent continues from earlier work. */
  resumed: boolean;
}

export function getLease({ lease }: PhaseContext): Lease {
  return requireDefined(lease, "the checkout");
}

/** Returns the options for starting a process in the job's checkout. */
export function getLaunchOptions(phase: PhaseContext): LaunchOptions {
  const { job, link } = phase;
  return buildLaunchOptions(getLease(phase).checkout, job, job.task.timeout, link.signal);
}
