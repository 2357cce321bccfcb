import { type VNode, render } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { findCriticalPath } from "../../../src/projections/spans.js";
import type { LatestState } from "../routes.js";
import { Attention } from "./attention.js";
import { Cost } from "./cost.js";
import { Events } from "./events.js";
import { TaskGraph } from "./graph.js";
import { Header } from "./header.js";
import { type PageLocation, useKeys, usePageLocation } from "./hooks.js";
import { Workers, withWorkers } from "./members.js";
import { useAnswer } from "./server.js";
import { Slider } from "./slider.js";
import { RunPanel, TaskPanel } from "./task.js";
import { TimelineChart } from "./timeline.js";

const POLL_MS = 600;
const MEMBERS_MS = 2000;

interface Props {
  pulse: LatestState;
  view: PageLocation;
  go: (change: PageLocation) => void;
  error?: string;
}

function Run({ pulse, view, go, error }: Props): VNode {
  const { run, last, driven } = pulse;
  const at = Math.min(view.at ?? last, last);
  const { value: overview, error: unanswered } = useAnswer("overview", { run, at });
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
    if (view.task === undefined && troubled[0] !== undefined) select(troubled[0]);
  }, [view.task, troubled[0]]);
  useKeys({
    Escape: () => select(""),
    n: () => select(troubled[(troubled.indexOf(view.task ?? "") + 1) % troubled.length] ?? view.task ?? ""),
  });
  if (!overview || !course) return <p class="empty">{unanswered ?? "Loading…"}</p>;

  const atEnd = at === last;
  const live = driven && atEnd;
  const interrupted = overview.status === "running" && seq === last && !driven;
  const problem = error ?? unanswered ?? pulse.damage;
  const barred = pulse.readOnly
    ? "This run was read from a file, so nothing can be decided here."
    : atEnd
      ? undefined
      : "This is the past. Go to the latest event to decide.";
  const resting = atEnd && !driven && !pulse.readOnly;
  const selected = view.task || undefined;
  return (
    <>
      <Header
        overview={overview}
        status={interrupted ? "stopped" : overview.status}
        live={live}
        runs={pulse.runs}
        open={(other) => go({ run: other, task: undefined, at: undefined })}
      />
      <main>
        {problem && (
          <p class="notice failed" role="alert">
            {problem}
          </p>
        )}
        {interrupted && !pulse.readOnly && (
          <p class="notice waiting">
            No process is driving this run. Go on with <code>countersign resume --run {run}</code>
          </p>
        )}
        <Attention overview={overview} select={enter} />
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
            run={run}
            task={selected}
            at={seq}
            barred={barred}
            resting={resting}
            select={select}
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
        driven={driven}
        wind={(to) => go({ at: to })}
      />
    </>
  );
}

function App(): VNode {
  const [view, go] = usePageLocation();
  const { value: pulse, error } = useAnswer("pulse", { run: view.run }, POLL_MS);
  // A run that starts later is offered, and does not take the page away.
  useEffect(() => {
    if (pulse && view.run === undefined) go({ run: pulse.run });
  }, [pulse?.run, view.run]);
  if (!pulse) return <p class="empty">{error ?? "Loading…"}</p>;
  return <Run key={pulse.run} pulse={pulse} view={view} go={go} error={error} />;
}

const root = document.getElementById("app");
if (root) render(<App />, root);
