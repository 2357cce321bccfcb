// The side panel: one task, or the run as a whole.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { shortenHash } from "../../../src/base/text/clip.js";
import { formatDuration } from "../../../src/base/text/duration.js";
import { formatSpending } from "../../../src/projections/amounts.js";
import type { Overview } from "../../../src/projections/dashboard/overview.js";
import { AttemptView } from "./attempt.js";
import { Commands } from "./blob.js";
import { Decide } from "./decide.js";
import { formatClockTime } from "./events.js";
import { Findings, NextSteps, Pill, Some, Switch } from "./parts.js";
import { POLL_MS, useAnswer } from "./server.js";

const ADVICE_POLL_MS = 5000;

function Facts({ facts }: { facts: Record<string, string | VNode | undefined | null | false> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(facts).map(
        ([label, value]) =>
          value && (
            <>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </>
          ),
      )}
    </dl>
  );
}

interface TaskProps {
  run: string;
  task: string;
  at: number;
  barred?: string;
  /** The run is at rest in a repository and this is its end, so there may be something to type. */
  resting: boolean;
  /** The run goes on, and this is its end. */
  live: boolean;
  select: (key: string) => void;
  onDecided: () => void;
}

export function TaskPanel({ run, task: key, at, barred, resting, live, select, onDecided }: TaskProps): VNode {
  // A call ends without an event, so a live task is asked for again and again.
  const { value: task, error } = useAnswer("task", { run, task: key, at }, live ? POLL_MS : undefined);
  /** The choice of an attempt holds until the next one starts. */
  const [chosen, choose] = useState({ index: 0, among: 0 });
  const close = (
    <button class="icon" aria-label="Close the task" onClick={() => select("")}>
      ×
    </button>
  );
  if (!task) {
    const missing = task === null ? "The plan has no such task at this event." : "Loading…";
    return (
      <div class="panel-head">
        <p class="empty wrap">{error ?? missing}</p>
        {close}
      </div>
    );
  }
  const among = task.history.length;
  const index = chosen.among === among ? chosen.index : among - 1;
  const attempt = task.history[index];
  const labels = task.transcripts.filter(({ job }) => task.history.findLast(({ seq }) => seq <= job) === attempt);
  const spent = [formatSpending(task.usage), task.usage.ms > 0 && formatDuration(task.usage.ms)]
    .filter(Boolean)
    .join(", ");
  return (
    <>
      <div class="panel-head">
        <h2 class="grow">{task.id}</h2>
        <Pill status={task.status} label={task.label} />
        {close}
      </div>
      {task.title !== task.id && <p class="title">{task.title}</p>}
      {task.asks && <pre class="asks">{task.asks}</pre>}
      <Decide run={run} task={task} barred={barred} onDecided={onDecided} />
      <Facts
        facts={{
          Why: (among === 0 || task.status === "interrupted") && task.note,
          Needs: task.needs.length > 0 && (
            <span class="needs">
              <Some items={task.needs} limit={8}>
                {(need) => (
                  <button class="link" onClick={() => select(need)}>
                    {need}
                  </button>
                )}
              </Some>
            </span>
          ),
          Runs: !task.asks && task.run && <code>{task.run}</code>,
          Gate: <code>{task.gate}</code>,
          Commit: task.commit && <code>{shortenHash(task.commit)}</code>,
          Used: spent,
        }}
      />
      {task.decisions.length > 0 && (
        <div role="group" aria-label="Decisions">
          <h3>Decisions</h3>
          {task.decisions.map(({ time, sentence }) => (
            <p class="claim">
              <span class="muted">{formatClockTime(time)}</span> {sentence}
            </p>
          ))}
        </div>
      )}
      {attempt && (
        <>
          <div class="attempts">
            <Switch
              label="Attempts"
              options={task.history.map((one, position) => [position, `Attempt ${one.attempt}`] as const)}
              value={index}
              choose={(position) => choose({ index: position, among })}
            />
            <span class="muted">
              {attempt.agent && `by ${attempt.agent}, `}from <code>{shortenHash(attempt.base)}</code>
            </span>
          </div>
          <AttemptView key={index} {...{ run, attempt, labels }} task={key} liveJob={(live && task.job) || undefined} />
        </>
      )}
      {(task.objective || task.acceptance.length > 0) && <h3>Asked for</h3>}
      {task.objective && <p class="prose">{task.objective}</p>}
      <ul>
        {task.acceptance.map((item) => (
          <li>{item}</li>
        ))}
      </ul>
      {resting && <NextSteps steps={task.next} />}
    </>
  );
}

/** A branch can move without a new event, so this is asked for again from time to time. */
function RunAdvice({ run, at }: { run: string; at: number }): VNode {
  const { note = "", steps = [] } = useAnswer("advice", { run, at }, ADVICE_POLL_MS).value ?? {};
  return (
    <>
      {note && <p>{note}</p>}
      <NextSteps steps={steps} />
    </>
  );
}

export function RunPanel({ overview, resting }: { overview: Overview; resting: boolean }): VNode {
  const { run, branch, conversation, head, validation, assumptions } = overview;
  return (
    <>
      <div class="panel-head">
        <h2 class="grow">Run {run}</h2>
        {validation.evidence.length > 0 && (
          <Pill status={validation.status} label={`validation ${validation.status}`} />
        )}
      </div>
      <p class="title">Choose a task to see its attempts.</p>
      <Facts
        facts={{
          Branch: !conversation && <code>{branch}</code>,
          Head: !conversation && <code>{shortenHash(head)}</code>,
          Started: new Date(overview.started).toLocaleString(),
        }}
      />
      {validation.evidence.length + validation.findings.length > 0 && <h3>Final validation</h3>}
      <Findings findings={validation.findings} />
      <Commands run={run} evidence={validation.evidence} />
      {assumptions.length > 0 && <h3>Assumptions</h3>}
      <Some items={assumptions} limit={10}>
        {(assumption) => <p class="claim">{assumption}</p>}
      </Some>
      {resting && <RunAdvice key={run} run={run} at={overview.event.seq} />}
    </>
  );
}
