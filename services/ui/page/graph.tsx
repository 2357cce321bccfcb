import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { TaskCard } from "../../../src/projections/dashboard/overview.js";
import { useKeys, useWidth } from "./hooks.js";
import { drawEdge, findNeighbour, layOutTasks } from "./layout.js";
import { Card, Sign, chooseTone } from "./parts.js";

interface Props {
  tasks: TaskCard[];
  selected?: string;
  /** The tasks on the critical path. */
  critical: ReadonlySet<string>;
  select: (key: string) => void;
  /** Selects it, and takes the keyboard to its details. */
  enter: (key: string) => void;
}

/** Smaller than this, the graph scrolls instead. */
const LEAST_SCALE = 0.75;

function formatCaption({ status, label, attempts, title, id }: TaskCard): string {
  if (status === "running") return attempts > 1 ? `${label}, attempt ${attempts}` : label;
  return title === id || status === "interrupted" ? status : title;
}

export function TaskGraph({ tasks, selected, critical, select, enter }: Props): VNode {
  const [frame, room] = useWidth();
  const field = useRef<HTMLInputElement>(null);
  const [search, setSearch] = useState("");
  const shape = useMemo(() => tasks.map(({ key, needs }) => `${key}<${needs.join()}`).join(" "), [tasks]);
  const layout = useMemo(() => layOutTasks(tasks, room), [shape, room]);
  const scale = Math.max(LEAST_SCALE, Math.min(1, room / layout.width));
  const words = search.trim().toLowerCase();
  const matches = ({ id, title, status }: TaskCard): boolean =>
    `${id} ${title} ${status}`.toLowerCase().includes(words);
  const chosen = tasks.find(({ key }) => key === selected);
  const findNode = (key?: string): HTMLElement | null | undefined =>
    frame.current?.querySelector(`[data-key="${CSS.escape(key ?? "")}"]`);

  useKeys({
    "/": () => {
      field.current?.focus();
      field.current?.select();
    },
  });
  useEffect(() => {
    const [box, view] = [findNode(selected)?.getBoundingClientRect(), frame.current?.getBoundingClientRect()];
    if (!box || !view) return;
    const measureOverflow = (start: number, end: number, from: number, to: number): number =>
      start < from || end > to ? (start + end - from - to) / 2 : 0;
    frame.current?.scrollBy(
      measureOverflow(box.left, box.right, view.left, view.right),
      measureOverflow(box.top, box.bottom, view.top, view.bottom),
    );
  }, [selected]);

  function go(key: string | undefined, event: Event): void {
    if (key === undefined) return;
    event.preventDefault();
    select(key);
    findNode(key)?.focus();
  }

  const find = (
    <input
      ref={field}
      type="search"
      aria-label="Find a task"
      placeholder="Find a task   /"
      value={search}
      onInput={(event) => setSearch(event.currentTarget.value)}
      onKeyDown={(event) =>
        event.key === "Enter" &&
        go((tasks.find(({ id }) => id.toLowerCase() === words) ?? tasks.find(matches))?.key, event)
      }
    />
  );
  const waves = layout.edges.length === 0 && tasks.some(({ needs }) => needs.length > 0);
  const hint = waves && <span class="muted">In waves. Dashed: what the chosen task needs, and what needs it.</span>;
  const found = tasks.filter(matches).length;
  const count = (
    <span class={found === 0 ? "verdict failed" : "muted"} aria-live="polite">
      {words && (found === 0 ? "No task matches." : `${found} of ${tasks.length}`)}
    </span>
  );
  return (
    <Card title="Tasks" tools={[hint, count, find]}>
      <div class="graph" ref={frame}>
        <div
          class="canvas"
          style={{ width: `${Math.floor(layout.width * scale)}px`, height: `${layout.height * scale}px` }}
        >
          <div class={layout.dense ? "plane dense" : "plane"} style={{ transform: `scale(${scale})` }}>
            <svg width={layout.width} height={layout.height} aria-hidden="true">
              {layout.edges.map((edge) => {
                const lit = edge.from === selected || edge.to === selected;
                const tight = critical.has(edge.from) && critical.has(edge.to);
                return (
                  <path class={`edge${lit ? " lit" : ""}${tight ? " critical" : ""}`} d={drawEdge(layout, edge)} />
                );
              })}
            </svg>
            {tasks.map((task) => {
              const { key, id, status, title, note } = task;
              const { x = 0, y = 0 } = layout.places.get(key) ?? {};
              const related = waves && chosen && (chosen.needs.includes(key) || task.needs.includes(chosen.key));
              return (
                <button
                  key={key}
                  data-key={key}
                  class={`node ${chooseTone(status)}${matches(task) ? "" : " faded"}${related ? " related" : ""}`}
                  style={{
                    left: `${x}px`,
                    top: `${y}px`,
                    width: `${layout.box.width}px`,
                    height: `${layout.box.height}px`,
                  }}
                  aria-label={`${id}: ${status}`}
                  aria-pressed={key === selected}
                  title={`${id}: ${title}\n${status}${note && `, ${note}`}`}
                  tabIndex={task === (chosen ?? tasks[0]) ? 0 : -1}
                  onClick={({ detail }) => (detail === 0 ? enter : select)(key)}
                  onKeyDown={(event) => go(findNeighbour(layout, key, event.key), event)}
                >
                  <Sign status={status} />
                  <b>{id}</b>
                  {!layout.dense && <small>{formatCaption(task)}</small>}
                </button>
              );
            })}
          </div>
        </div>
      </div>
    </Card>
  );
}
