// Collects the commits and blobs that a log refers to.
import type { Event } from "../events/schema.js";

export interface Landing {
  approval: Event<"report.validated" | "commits.adopted">;
  /** Absent between the approval and the event that logs the commit. */
  commit?: string;
}

export interface RecordSummary {
  /** Oldest first. */
  landings: Landing[];
  /** Each blob, with the first event that names it. */
  blobs: Map<string, number>;
}

function listNamedBlobs({ data }: Event): (string | undefined)[] {
  return [
    "source" in data ? data.source.blob : undefined,
    ...("settings" in data ? data.settings.rulebook.policies.map(({ blob }) => blob) : []),
    "transcript" in data ? data.transcript : undefined,
    "artifacts" in data ? data.artifacts : undefined,
    "supplied" in data ? data.supplied?.artifacts : undefined,
    "done" in data ? data.done?.artifacts : undefined,
    "patch" in data ? data.patch : undefined,
    "challenge_patch" in data ? data.challenge_patch : undefined,
    ...("evidence" in data ? data.evidence.flatMap(({ output, tests }) => [output, tests]) : []),
  ];
}

/** Adds the commits and blobs that one more event refers to. */
export function summariseRecord({ landings, blobs }: RecordSummary, event: Event): void {
  for (const name of listNamedBlobs(event)) if (name !== undefined && !blobs.has(name)) blobs.set(name, event.seq);
  const last = landings.at(-1);
  if (event.type === "task.landed" && last) last.commit = event.data.commit;
  const adopts = event.type === "commits.adopted";
  if (!adopts && (event.type !== "report.validated" || !event.data.landing)) return;
  if (last && last.commit === undefined) landings.pop();
  landings.push({ approval: event, commit: adopts ? event.data.commit : undefined });
}
