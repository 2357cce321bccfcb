// The small pieces that several views share. Text only ever becomes a text node.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Finding } from "../../../src/model/findings.js";
import type { Step } from "../../../src/projections/step-list.js";

/** Each status has a shape as well as a colour. */
const SHAPES: Record<string, string> = {
  done: "M4.8 8.3l2.2 2.2 4.2-4.8",
  failed: "M5.6 5.6l4.8 4.8M10.4 5.6l-4.8 4.8",
  blocked: "M5 8h6",
  waiting: "M6.4 5.4v5.2M9.6 5.4v5.2",
  running: "M6.7 5.5v5l3.8-2.5z",
  skipped: "M5.6 10.4l4.8-4.8",
  pending: "",
};
const LIKE: Record<string, string> = {
  passed: "done",
  gaps: "failed",
  cancelled: "skipped",
  stopped: "waiting",
  interrupted: "waiting",
};

export function chooseTone(status: string): string {
  return LIKE[status] ?? status;
}

export function Sign({ status }: { status: string }): VNode {
  return (
    <svg class={`sign ${chooseTone(status)}`} viewBox="0 0 16 16" aria-hidden="true">
      <circle cx="8" cy="8" r="7" />
      <path d={SHAPES[chooseTone(status)]} />
    </svg>
  );
}

export function Pill({ status, label = status }: { status: string; label?: string }): VNode {
  return (
    <span class={`pill ${chooseTone(status)}`}>
      <Sign status={status} />
      {label}
    </span>
  );
}

export function Card({
  title,
  tools,
  children,
}: {
  title: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card" aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        {tools}
      </div>
      {children}
    </section>
  );
}

/** A row of buttons, of which one is pressed. */
export function Switch<T extends string | number>(props: {
  label: string;
  options: readonly (readonly [T, ComponentChildren])[];
  value: T;
  choose: (value: T) => void;
}): VNode {
  return (
    <div class="switch" role="group" aria-label={props.label}>
      {props.options.map(([value, label]) => (
        <button key={value} aria-pressed={value === props.value} onClick={() => props.choose(value)}>
          {label}
        </button>
      ))}
    </div>
  );
}

interface SomeProps<T> {
  items: readonly T[];
  limit: number;
  fromEnd?: boolean;
  children: (item: T) => VNode;
}

/** The first `limit` items, or the last, and a button for more. */
export function Some<T>({ items, limit, fromEnd, children }: SomeProps<T>): VNode {
  const [shown, setShown] = useState(limit);
  const more = items.length > shown && (
    <button class="link more" onClick={() => setShown(shown * 4)}>
      {items.length - shown} {fromEnd ? "earlier" : "more"}
    </button>
  );
  return <>{fromEnd ? [more, items.slice(-shown).map(children)] : [items.slice(0, shown).map(children), more]}</>;
}

/** A sentence whose `quoted commands` are set as code. */
export function Sentence({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}

export function Findings({ findings }: { findings: readonly Finding[] }): VNode {
  return (
    <Some items={findings} limit={10}>
      {({ rule, severity, message, expected, actual, cure }) => (
        <div class={`finding ${severity === "deny" ? "failed" : "waiting"}`}>
          <p>
            <span class="tag">{severity === "deny" ? rule : `${rule} · ${severity}`}</span> <Sentence text={message} />
          </p>
          <dl>
            {Object.entries({ Expected: expected, Actual: actual }).map(
              ([label, text]) =>
                text !== undefined && (
                  <>
                    <dt>{label}</dt>
                    <dd>
                      <pre>{text}</pre>
                    </dd>
                  </>
                ),
            )}
          </dl>
          {cure && (
            <p class="cure">
              <b>What to do:</b> <Sentence text={cure} />
            </p>
          )}
        </div>
      )}
    </Some>
  );
}

export function NextSteps({ steps }: { steps: readonly Step[] }): VNode | null {
  if (steps.length === 0) return null;
  return (
    <>
      <h3>Next</h3>
      {steps.map(({ command, why }) => (
        <p class="step">
          <code>{command}</code> <span class="muted">{why}</span>
        </p>
      ))}
    </>
  );
}
