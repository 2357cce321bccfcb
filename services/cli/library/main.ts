// The program that does the work of one library call. It answers its parent in messages, where a command would print.
import { BadInput, CannotGoOn, EXIT } from "../../../src/base/errors.js";
import type { Event } from "../../../src/events/schema.js";
import type { CallMessage, CallOutcome, LibraryCall } from "../../library/messages.js";
import type { OperationOptions } from "../../operations/options.js";
import { mask } from "../../secrets/known.js";
import { explainFailure } from "../failure.js";
import { runInterruptibly } from "../interrupts.js";
import { parseFields } from "./fields.js";

type Options = OperationOptions & { signal: AbortSignal; onEvent?: (event: Event) => void };

/** A message to a parent that has died is dropped. */
function send(message: CallMessage): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, undefined, undefined, resolve));
}

async function audit(fields: LibraryCall["fields"], given: Options): Promise<unknown> {
  const options: Options & { each?: boolean; sarif?: string | true } = { ...parseFields("audit", fields), ...given };
  if (options.each) return (await import("../../operations/audit-each.js")).auditEachCommit(options);
  const { auditChange, buildSarifReport } = await import("../../operations/audit.js");
  const { sarif } = options;
  const result = await auditChange({ ...options, sarif: sarif === true ? undefined : sarif });
  return sarif === true ? buildSarifReport(result) : result;
}

async function run({ plan, ...fields }: LibraryCall["fields"], given: Options): Promise<unknown> {
  const options = { ...parseFields("run", fields), ...given };
  if (!plan || Array.isArray(plan) || (typeof plan !== "string" && typeof plan !== "object"))
    throw new BadInput("run needs a plan. Give `plan` the path of a file, or an object with `tasks`.");
  const { view } =
    typeof plan === "string"
      ? await (await import("../../operations/run.js")).runPlan({ ...options, plan })
      : await (await import("../../operations/run-object.js")).runPlanObject(options, plan);
  if (view.status !== "running" || given.signal.aborted) return view;
  throw new CannotGoOn(`The run ${view.run} cannot go on: ${view.reason ?? "it stopped."}`);
}

async function replay(fields: LibraryCall["fields"], given: Options): Promise<unknown> {
  const options: Options & { policy?: string } = { ...parseFields("replay", fields), ...given };
  const { policy } = options;
  if (policy === undefined) return (await (await import("../../operations/replay.js")).replayRun(options)).view;
  return (await import("../../operations/replay-policy.js")).replayWithPolicy({ ...options, policy });
}

function enter(folder: unknown): void {
  try {
    process.chdir(folder as string);
  } catch {
    throw new BadInput(`cwd: there is no folder ${JSON.stringify(folder)}. Check the path.`);
  }
}

async function answer({ command, fields, wantsEvents }: LibraryCall, signal: AbortSignal): Promise<CallOutcome> {
  const { cwd = ".", ...flags } = fields;
  try {
    enter(cwd);
    const value = await { audit, run, replay }[command](flags, {
      ...{ signal, cwd: process.cwd() },
      onNotice: (line) => void send({ type: "notice", line: mask(line) }),
      onEvent: wantsEvents ? (event) => void send({ type: "event", event }) : undefined,
    });
    return { type: "result", value };
  } catch (error) {
    if (signal.aborted) return { type: "aborted" };
    const { message, exitCode } = explainFailure(error);
    return { type: "error", message: mask(message), exitCode };
  }
}

// The parent may have died, and a failed write must not keep this process from stopping its own children.
process.stderr.on("error", () => {});
const stop = new AbortController();
process.on("disconnect", () => stop.abort());
if (!process.connected) stop.abort();
const call = await new Promise<LibraryCall>((resolve) => {
  process.on("message", (message: LibraryCall | "abort") => (message === "abort" ? stop.abort() : resolve(message)));
});
await runInterruptibly(async (signal) => {
  await send(await answer(call, AbortSignal.any([signal, stop.signal])));
  return EXIT.ok;
});
// A timer that a user's config has started would otherwise keep the call from settling.
process.exit();
