import type { VNode } from "preact";
import type { EventRow } from "../../../src/projections/dashboard/overview.js";
import type { Go } from "./hooks.js";
import { Card } from "./parts.js";

export function formatClockTime(time: number): string {
  return new Date(time).toTimeString().slice(0, 8);
}

export function Events({ events, go }: { events: EventRow[]; go: Go }): VNode {
  return (
    <Card title="Latest events">
      <div class="events">
        {events.map(({ seq, time, type, key, sentence, notable }, index) => (
          // The slider takes the keyboard to each event, so one stop is enough here.
          <button
            key={seq}
            class={notable ? "" : "muted"}
            title={type}
            tabIndex={index === 0 ? 0 : -1}
            onClick={() => go({ at: seq, task: key ?? "" })}
          >
            <span class="muted">#{seq}</span>
            <span class="muted">{formatClockTime(time)}</span>
            <span>{sentence}</span>
          </button>
        ))}
      </div>
    </Card>
  );
}
