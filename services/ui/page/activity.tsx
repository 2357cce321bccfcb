// What each agent is doing now.
import type { VNode } from "preact";
import { formatDuration } from "../../../src/base/text/duration.js";
import type { TaskCard } from "../../../src/projections/dashboard/overview.js";
import type { Span } from "../../../src/projections/spans.js";
import { useNow } from "./hooks.js";
import { Card, Sign, Some } from "./parts.js";
import { POLL_MS, useAnswer } from "./server.js";
import { Entries } from "./transcript.js";

interface Props {
  run: string;
  tasks: readonly TaskCard[];
  spans: readonly Span[];
  select: (key: string) => void;
}

export function WorkingNow({ run, tasks, spans, select }: Props): VNode | null {
  const { value = {} } = useAnswer("activity", { run }, POLL_MS);
  const now = useNow(true);
  const latest = new Map(Object.entries(value));
  const running = tasks.filter(({ status }) => status === "running");
  if (running.length === 0) return null;
  return (
    <Card title="Working now">
      <Some items={running} limit={6}>
        {({ key, id, label, attempts }) => {
          const since = spans.findLast(({ task }) => task === key)?.start ?? now;
          return (
            <div class="activity" key={key}>
              <button onClick={() => select(key)}>
                <Sign status="running" /> <b>{id}</b>{" "}
                <span class="muted">
                  {label} for {formatDuration(Math.max(0, now - since))}
                  {attempts > 1 && `, attempt ${attempts}`}
                </span>
              </button>
              <Entries entries={latest.get(key) ?? []} live brief />
            </div>
          );
        }}
      </Some>
    </Card>
  );
}
