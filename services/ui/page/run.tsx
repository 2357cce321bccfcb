// Lays out one run: what needs a person, what the agents are doing, and the details beside them.
import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { findCriticalPath } from "../../../src/projections/spans.js";
import type { LatestState } from "../routes.js";
import { WorkingNow } from "./activity.js";
import { Attention } from "./attention.js";
import { Cost } from "./cost.js";
import { Events } from "./events.js";
import { TaskGraph } from "./graph.js";
import { Header } from "./header.js";
import { type Go, type PageLocation, useKeys } from "./hooks.js";
import { Workers, withWorkers } from "./members.js";
import { useAnswer } from "./server.js";
import { Slider } from "./slider.js";
import { RunPanel, TaskPanel } from "./task.js";
import { TimelineChart } from "./timeline.js";

const MEMBERS_MS = 2000;

interface Props {
  pulse: LatestState;
  view: PageLocation;
  go: Go;
  /** Why the pulse may be out of date. */
  error?: string;
  open: (run: string) => void;
  /** A run that has started since the page was opened. */
  newRun?: string;
}

export function Run({ pulse, view, go, error, open, newRun }: Props): VNode {
  const { run, last, driven } = pulse;
  const at = Math.min(view.at ?? last, last);
  // `driven` is in the query only so that the page asks again when the run's process ends or starts.
  const { value: overview, error: unanswered } = useAnswer("overview", { run, at, driven: Number(driven) });
  const { value: logged } = useAnswer("course", { run, last });
  const { value: members, error: unlisted } = useAnswer("members", {}, MEMBERS_MS);
  const course = useMemo(() => logged && withWorkers(logged, run, members ?? []), [logged, members]);
  const seq = overview?.event.seq ?? 0;
  const path = useMemo(() => findCriticalPath(course?.spans ?? [], seq), [course, seq]);
  const critical = useMemo(() => new Set(path.flatMap(({ task }) => task ?? [])), [path]);
  const select = (task: string): void => go({ task });
  const details = useRef<HTMLElement>(null);
  const enter = (task: string): void => {
    select(task);
    details.current?.focus();
  };
  const troubled = overview?.tasks.filter(({ attention }) => attention).map(({ key }) => key) ?? [];
  // The page opens on the first thing that is wrong, and then leaves the choice alone.
  useEffect(() => {
    if (view.task === undefined && troubled[0] !== undefined) go({ task: troubled[0] }, true);
  }, [view.task, troubled[0]]);
  useKeys({
    Escape: () => select(""),
    n: () => select(troubled[(troubled.indexOf(view.task ?? "") + 1) % troubled.length] ?? view.task ?? ""),
  });
  if (!overview || !course) return <p class="empty">{unanswered ?? "Loading…"}</p>;

  const atEnd = at === last;
  const live = driven && atEnd && !error;
  const interrupted = overview.status === "running" && seq === last && !driven;
  const problem = error ?? unanswered ?? pulse.damage;
  const barred = pulse.readOnly
    ? "This run was read from a file, so nothing can be decided here."
    : atEnd
      ? undefined
      : "This is the past. Go to the latest event to decide.";
  const resting = atEnd && !driven && !pulse.readOnly;
  const selected = view.task || undefined;
  const status = interrupted ? "stopped" : overview.status;
  return (
    <>
      <Header overview={overview} status={status} live={live} runs={pulse.runs} open={open} />
      <main>
        {problem && (
          <p class="notice failed" role="alert">
            {problem}
          </p>
        )}
        {newRun && (
          <p class="notice running">
            The run {newRun} has started.{" "}
            <button class="link" onClick={() => open(newRun)}>
              Open it
            </button>
          </p>
        )}
        {interrupted && !pulse.readOnly && (
          <p class="notice waiting">
            No process is driving this run. Go on with <code>countersign resume --run {run}</code>
          </p>
        )}
        <Attention overview={overview} select={enter} />
        {live && <WorkingNow run={run} tasks={overview.tasks} spans={course.spans} select={enter} />}
        <TaskGraph tasks={overview.tasks} selected={selected} critical={critical} select={select} enter={enter} />
        <TimelineChart
          course={course}
          overview={overview}
          path={path}
          live={live}
          selected={selected}
          select={select}
        />
        <div class="pair">
          <Cost overview={overview} />
          <Workers spans={course.spans} seq={seq} members={(atEnd && members) || []} error={unlisted} />
        </div>
        <Events events={overview.recent} go={go} />
      </main>
      <aside aria-label="Details" ref={details} tabIndex={-1}>
        {selected ? (
          <TaskPanel
            key={selected}
            {...{ run, barred, resting, live, select }}
            task={selected}
            at={seq}
            onDecided={() => details.current?.focus()}
          />
        ) : (
          <RunPanel overview={overview} resting={resting} />
        )}
      </aside>
      <Slider
        at={at}
        last={last}
        event={overview.event}
        marks={course.marks}
        driven={driven && !error}
        wind={(to) => go({ at: to }, true)}
      />
    </>
  );
}
