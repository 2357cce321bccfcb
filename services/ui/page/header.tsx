import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { formatDuration } from "../../../src/base/text/duration.js";
import { countTokens, formatCompact } from "../../../src/projections/amounts.js";
import type { Overview } from "../../../src/projections/dashboard/overview.js";
import { formatCost } from "../../../src/state/usage.js";
import { useNow } from "./hooks.js";
import { Pill } from "./parts.js";

interface Props {
  overview: Overview;
  status: string;
  live: boolean;
  runs: string[];
  open: (run: string) => void;
}

/** The system's theme holds until this is pressed. */
function ThemeButton(): VNode {
  const [theme, setTheme] = useState(localStorage.getItem("theme"));
  useEffect(() => {
    if (theme === null) return;
    document.documentElement.style.colorScheme = theme;
    localStorage.setItem("theme", theme);
  }, [theme]);
  const flip = (): void => {
    const dark = theme === null ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
    setTheme(dark ? "light" : "dark");
  };
  return (
    <button class="icon" aria-label="Light or dark" title="Light or dark" onClick={flip}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
      </svg>
    </button>
  );
}

export function Header({ overview, status, live, runs, open }: Props): VNode {
  const { name, run, tally: taskCounts, usage, started, event } = overview;
  const now = useNow(live);
  useEffect(() => void (document.title = `${status} · ${name} · countersign`), [status, name]);
  const shares = {
    done: taskCounts.done,
    failed: taskCounts.lost,
    waiting: taskCounts.waiting,
    running: taskCounts.running,
    pending: taskCounts.pending,
  };
  const figures = {
    Time: formatDuration(Math.max(0, (live ? now : event.time) - started)),
    Tokens: formatCompact(countTokens(usage)),
    Cost: formatCost(usage),
  };
  return (
    <header>
      <svg class="logo" viewBox="0 0 24 24" role="img" aria-label="countersign">
        <rect width="24" height="24" rx="6" />
        <path d="M6.5 12.5l3.7 3.7 7.3-8.2" />
      </svg>
      <h1>{name}</h1>
      <select aria-label="Run" value={run} onChange={(change) => open(change.currentTarget.value)}>
        {runs.map((id) => (
          <option value={id}>{id}</option>
        ))}
      </select>
      <Pill status={status} />
      <div class="progress">
        <div
          role="progressbar"
          aria-label="Tasks done"
          aria-valuenow={taskCounts.done}
          aria-valuemax={taskCounts.total}
        >
          {Object.entries(shares).map(
            ([kind, tasks]) => tasks > 0 && <i key={kind} class={kind} style={{ flexGrow: tasks }} />,
          )}
        </div>
        <span>
          <b>{taskCounts.done}</b> of {taskCounts.total} done
        </span>
      </div>
      <dl class="figures">
        {Object.entries(figures).map(([label, figure]) => (
          <div>
            <dt>{label}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <ThemeButton />
    </header>
  );
}
