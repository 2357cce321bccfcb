// Moves the whole page through the log.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { EventRow } from "../../../src/projections/dashboard/overview.js";
import type { Mark } from "../routes.js";
import { formatClockTime } from "./events.js";
import { useKeys } from "./hooks.js";

interface Props {
  at: number;
  last: number;
  /** The event that the page shows, which trails `at` while the slider moves. */
  event: EventRow;
  marks: readonly Mark[];
  driven: boolean;
  /** Undefined follows the log's end. */
  wind: (seq: number | undefined) => void;
}

const MOST_MARKS = 150;

export function Slider({ at, last, event, marks, driven, wind }: Props): VNode {
  const goTo = (seq: number): void => wind(seq >= last ? undefined : Math.max(1, seq));
  useKeys({ "[": () => goTo(at - 1), "]": () => goTo(at + 1), l: () => goTo(last) });
  const ticks = useMemo(
    () =>
      // Hundreds of landings would be one solid bar.
      (["done", "waiting", "failed"] as const)
        .filter((kind) => kind !== "done" || marks.length <= MOST_MARKS)
        .map((kind) => (
          <path class={kind} d={marks.flatMap((mark) => (mark.kind === kind ? `M${mark.seq - 1} 0v1` : [])).join("")} />
        )),
    [marks],
  );
  return (
    <footer>
      <div class="scrub">
        <button class="icon" aria-label="Previous event" title="Previous event: [" onClick={() => goTo(at - 1)}>
          ‹
        </button>
        <button class="icon" aria-label="Next event" title="Next event: ]" onClick={() => goTo(at + 1)}>
          ›
        </button>
        <div class="track">
          <svg viewBox={`0 0 ${Math.max(1, last - 1)} 1`} preserveAspectRatio="none" aria-hidden="true">
            {ticks}
          </svg>
          <input
            type="range"
            aria-label="Event"
            aria-valuetext={`Event ${event.seq} of ${last}: ${event.sentence}`}
            min={1}
            max={last}
            value={at}
            onInput={(input) => goTo(input.currentTarget.valueAsNumber)}
          />
        </div>
        <button
          class={at === last ? "button" : "button primary"}
          title="Follow the log's end: L"
          onClick={() => goTo(last)}
        >
          {driven && <i class="beacon" />}
          {driven ? "Live" : "Latest"}
        </button>
      </div>
      <p class="moment">
        <b>
          #{event.seq} of {last}
        </b>
        <span class="muted">{formatClockTime(event.time)}</span>
        <span class="grow">{event.sentence}</span>
      </p>
    </footer>
  );
}
