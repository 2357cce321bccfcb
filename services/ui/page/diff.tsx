// A diff, with the evidence on its lines.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type DiffLine, type Remark, layOutDiff } from "../../../src/projections/dashboard/diff.js";
import { Sentence, Some } from "./parts.js";

/** Counts the remarks of each kind, such as "2 × test added". */
export function RemarkCounts({ remarks }: { remarks: readonly Remark[] }): VNode {
  const labels = [...new Map(remarks.map(({ label, tone }) => [label, tone]))];
  return (
    <>
      {labels.map(([label, tone]) => {
        const count = remarks.filter((remark) => remark.label === label).length;
        return <span class={`tag ${tone}`}>{count > 1 ? `${count} × ${label}` : label}</span>;
      })}
    </>
  );
}

function drawLine({ kind, text, now, remarks }: DiffLine): VNode {
  return (
    <>
      <span class={kind} data-line={now}>
        {text || " "}
      </span>
      {remarks.map(({ label, tone, text, was, now }) => (
        <span class={`remark ${tone}`} role="note">
          <span class="tag">{label}</span> <Sentence text={text} />
          {was !== undefined && <code>{`\nwas  ${was}\nnow  ${now}`}</code>}
        </span>
      ))}
    </>
  );
}

export function Diff({ patch, remarks = [] }: { patch: string; remarks?: readonly Remark[] }): VNode {
  const lines = useMemo(() => layOutDiff(patch, remarks), [patch, remarks]);
  return (
    <pre class="diff">
      <Some items={lines} limit={500}>
        {drawLine}
      </Some>
    </pre>
  );
}
