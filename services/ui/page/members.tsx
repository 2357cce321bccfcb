import type { VNode } from "preact";
import { formatCount } from "../../../src/base/text/clip.js";
import { formatDuration } from "../../../src/base/text/duration.js";
import { PERSON, type Span } from "../../../src/projections/spans.js";
import type { Answers, RunTimeline } from "../routes.js";
import { Card, Sign } from "./parts.js";

type Members = Answers["members"];

function noteOn({ role, host, leader, draining, jobs, slots }: Members[number]): string {
  const load = slots !== undefined && `${jobs?.length ?? 0} of ${slots} busy`;
  return [role, leader && "leader", draining && "draining", load, host].filter(Boolean).join(" · ");
}

/** The log names a job's worker only with its result. Until then, the cluster knows who has it. */
export function withWorkers(course: RunTimeline, run: string, members: Members): RunTimeline {
  const takers = new Map(members.flatMap(({ name, jobs = [] }) => jobs.map((job) => [`${job.run} ${job.id}`, name])));
  if (takers.size === 0) return course;
  return {
    ...course,
    spans: course.spans.map((span) => ({ ...span, worker: takers.get(`${run} ${span.from}`) ?? span.worker })),
  };
}

interface Props {
  spans: readonly Span[];
  seq: number;
  members: Members;
  error?: string;
}

/** The cluster's members, and every worker that the log names. */
export function Workers({ spans, seq, members, error }: Props): VNode {
  const worked = new Map<string, { jobs: number; ms: number }>();
  for (const { worker, start, end = start, to = Infinity } of spans) {
    if (worker === PERSON || to > seq || end === start) continue;
    // The log calls every leader by its role, which is no member's name.
    if (members.length > 0 && worker === "orchestrator") continue;
    const { jobs = 0, ms = 0 } = worked.get(worker) ?? {};
    worked.set(worker, { jobs: jobs + 1, ms: ms + end - start });
  }
  const names = [...new Set([...members.map(({ name }) => name), ...worked.keys()])];
  return (
    <Card
      title={members.length > 0 ? "Cluster" : "Workers"}
      tools={
        <span class="muted">
          {error ?? (members.length > 0 ? formatCount(members.length, "member") : "from the log")}
        </span>
      }
    >
      {names.length === 0 && <p class="empty">No job has ended yet.</p>}
      <table class="members">
        <tbody>
          {names.map((name) => {
            const [member, work] = [members.find((one) => one.name === name), worked.get(name)];
            return (
              <tr>
                <th scope="row" title={member ? `${name} on ${member.host}` : name}>
                  {members.length > 0 && <Sign status={member ? "done" : "pending"} />} {name}
                  {member && <small>{noteOn(member)}</small>}
                </th>
                <td class="muted">{work && formatCount(work.jobs, "job")}</td>
                <td>{work && formatDuration(work.ms)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Card>
  );
}
