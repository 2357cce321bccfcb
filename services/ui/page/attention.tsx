// Why the run is not done, before anything else.
import type { VNode } from "preact";
import type { Overview } from "../../../src/projections/dashboard/overview.js";
import { Sentence, Sign, Some } from "./parts.js";

export function Attention({ overview, select }: { overview: Overview; select: (key: string) => void }): VNode | null {
  const { tasks, troubles } = overview;
  const rows = [
    ...troubles.map(({ about, status, note }) => ({ key: "", id: about, status, note })),
    ...tasks.filter(({ attention }) => attention),
  ];
  if (rows.length === 0) return null;
  return (
    <section class="card attention" aria-label="Needs attention">
      <Some items={rows} limit={4}>
        {({ key, id, status, note }) => (
          <button class={status} title={note} onClick={() => select(key)}>
            <Sign status={status} />
            <b>{id}</b>
            <span class="verdict">{status}</span>
            <span class="grow">
              <Sentence text={note} />
            </span>
          </button>
        )}
      </Some>
    </section>
  );
}
