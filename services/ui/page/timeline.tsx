// Phases by worker. All bars of one colour are one path, so ten thousand cost little more than ten.
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatDuration } from "../../../src/base/text/duration.js";
import type { Overview } from "../../../src/projections/dashboard/overview.js";
import { PERSON, type Span, nameRunJob } from "../../../src/projections/spans.js";
import type { RunTimeline } from "../routes.js";
import { useNow, useWidth } from "./hooks.js";
import { assignLanes, buildAxis, chooseTicks } from "./lanes.js";
import { Card, Some, Switch } from "./parts.js";

interface Props {
  course: RunTimeline;
  overview: Overview;
  path: Span[];
  /** The page is at the end of a run that goes on. */
  live: boolean;
  selected?: string;
  select: (key: string) => void;
}

interface Bar {
  span: Span;
  x: number;
  y: number;
  width: number;
  ms: number;
  kind: string;
}

const KINDS = ["proposing", "auditing", "executing", "reviewing", "validating", "landing", "waiting", "refused"];
const [AXIS, LANE_GAP, LETTER] = [20, 7, 6.2];

function classifySpan({ phase, outcome, to = Infinity }: Span, seq: number): string {
  if (outcome === "refused" && to <= seq) return "refused";
  if (phase === "challenging") return "reviewing";
  return KINDS.includes(phase) ? phase : phase === "checking" ? "validating" : "executing";
}

function formatShortTime(ms: number): string {
  return ms === 0
    ? "0"
    : formatDuration(ms)
        .replace(/\.0s$/, "s")
        .replace(/(?<=[mh])0[sm]$/, "");
}

export function TimelineChart({ course, overview, path, live, selected, select }: Props): VNode {
  const { spans } = course;
  const { started, event, tasks } = overview;
  const [frame, room] = useWidth();
  const [zoom, setZoom] = useState(1);
  const [pointed, setPointed] = useState<Span>();
  const clock = useNow(live);
  const now = live ? Math.max(clock, event.time) : event.time;
  const end = Math.max(now, course.until);
  const { lanes, rowOf } = useMemo(() => assignLanes(spans), [spans]);
  const axis = useMemo(() => buildAxis(spans, started, end), [spans, started, end]);
  const names = useMemo(() => new Map(tasks.map(({ key, id }) => [key, id])), [tasks]);
  const describeSpan = (span: Span): string =>
    span.task === undefined ? nameRunJob(span) : (names.get(span.task) ?? span.task);

  const rows = lanes.reduce((sum, lane) => sum + lane.rows, 0);
  const pitch = Math.max(5, Math.min(21, Math.floor(300 / rows)));
  const tops = new Map(lanes.map(({ worker }, index) => [worker, AXIS + (index + 0.5) * LANE_GAP]));
  const [width, height, thick] = [
    room * zoom,
    AXIS + rows * pitch + lanes.length * LANE_GAP,
    pitch - (pitch > 9 ? 3 : 1),
  ];
  const computeX = (time: number): number => 1 + axis.toPosition(time) * (width - 3);

  const bars = useMemo(
    () =>
      spans.flatMap((span): Bar[] => {
        const row = rowOf.get(span);
        const until =
          span.to !== undefined && span.to <= event.seq ? (span.end ?? now) : Math.min(now, span.end ?? now);
        if (row === undefined || span.from > event.seq || until < span.start) return [];
        const [x, y] = [computeX(span.start), (tops.get(span.worker) ?? 0) + row * pitch];
        const kind = classifySpan(span, event.seq);
        return [{ span, x, y, width: Math.max(1.5, computeX(until) - x - 1), ms: until - span.start, kind }];
      }),
    [axis, width, event.seq, now],
  );
  const drawing = useMemo(() => {
    const critical = new Set(path);
    const drawBars = (wanted: (bar: Bar) => boolean, top = 0, tall = thick): string =>
      bars
        .filter(wanted)
        .map(({ x, y, width }) => `M${x.toFixed(1)} ${y + top}h${width.toFixed(1)}v${tall}h-${width.toFixed(1)}z`)
        .join("");
    const labelled = bars
      .filter((bar) => thick > 12 && bar.width > 1 + LETTER * Math.min(5, 1 + describeSpan(bar.span).length))
      .slice(0, 600);
    return (
      <>
        {KINDS.map((kind) => (
          <path class={`bar ${kind}`} d={drawBars((bar) => bar.kind === kind)} />
        ))}
        <path
          class="critical"
          d={drawBars(({ span }) => critical.has(span), thick - Math.min(3, thick / 2), Math.min(3, thick / 2))}
        />
        <path class="chosen" d={drawBars(({ span }) => selected !== undefined && span.task === selected)} />
        {labelled.map(({ span, x, y, width }) => {
          const [name, letters] = [describeSpan(span), Math.floor((width - 6) / LETTER)];
          return (
            <text x={x + 4} y={y + thick / 2 + 3}>
              {name.length > letters ? `${name.slice(0, letters - 1)}…` : name}
            </text>
          );
        })}
      </>
    );
  }, [bars, path, selected]);

  function barAt({ currentTarget, clientX, clientY }: MouseEvent): Bar | undefined {
    const { left, top } = (currentTarget as Element).getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    return bars.findLast((bar) => x >= bar.x - 1 && x <= bar.x + bar.width + 1 && y >= bar.y && y <= bar.y + pitch);
  }

  const hovered = pointed && bars.find(({ span }) => span === pointed);
  const chain = path.filter(({ task }, index) => index === 0 || task !== path[index - 1]?.task);
  const tools = [
    <span class="legend">
      {KINDS.filter((kind) => bars.some((bar) => bar.kind === kind)).map((kind) => (
        <span>
          <i class={`bar ${kind}`} /> {kind}
        </span>
      ))}
    </span>,
    <Switch
      label="Zoom"
      options={[1, 4, 16].map((times) => [times, `${times}×`] as const)}
      value={zoom}
      choose={setZoom}
    />,
  ];
  return (
    <Card title="Timeline" tools={tools}>
      <div class="timeline">
        <div class="workers" style={{ paddingTop: `${AXIS}px` }}>
          {lanes.map((lane) => (
            <div title={lane.worker} style={{ height: `${lane.rows * pitch + LANE_GAP}px` }}>
              {lane.worker === PERSON ? "a person" : lane.worker}
            </div>
          ))}
        </div>
        <div class="chart" ref={frame}>
          <svg
            width={width}
            height={height}
            role="img"
            aria-label={`${bars.length} phases by worker`}
            class={hovered ? "pointing" : ""}
            onMouseMove={(move) => setPointed(barAt(move)?.span)}
            onMouseLeave={() => setPointed(undefined)}
            onClick={(click) => {
              const bar = barAt(click);
              if (bar) select(bar.span.task ?? "");
            }}
          >
            {axis.breaks.map(([from, to]) => (
              <rect
                class="break"
                x={computeX(from)}
                width={computeX(to) - computeX(from)}
                y={AXIS}
                height={height - AXIS}
              />
            ))}
            {chooseTicks(axis, started, end, 70 / width).map((time) => (
              <g class="tick">
                <path d={`M${computeX(time)} 6V${height}`} />
                <text x={computeX(time) + 4} y={14}>
                  {computeX(time) < width - 36 && formatShortTime(time - started)}
                </text>
              </g>
            ))}
            {lanes.map(({ first }, index) => (
              <path class="rule" d={`M0 ${AXIS + first * pitch + index * LANE_GAP + 0.5}h${width}`} />
            ))}
            {drawing}
            <path class="cursor" d={`M${computeX(now)} ${AXIS - 4}V${height}`} />
          </svg>
        </div>
      </div>
      <div class="chain" role="group" aria-label="Critical path">
        {hovered ? (
          <span>
            <b>{describeSpan(hovered.span)}</b> {hovered.span.phase}
            {hovered.span.attempt ? `, attempt ${hovered.span.attempt}` : ""}, {formatDuration(hovered.ms)}, by{" "}
            {hovered.span.worker}
          </span>
        ) : (
          <>
            <span class="muted">
              <i class="critical" /> Critical path
            </span>
            <Some items={chain} limit={8}>
              {(span) => (
                <button class="link hop" onClick={() => select(span.task ?? "")}>
                  {describeSpan(span)}
                </button>
              )}
            </Some>
          </>
        )}
      </div>
    </Card>
  );
}
