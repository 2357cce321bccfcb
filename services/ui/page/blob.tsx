// Diffs and output. Each is fetched when it is opened.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { formatDuration } from "../../../src/base/text/duration.js";
import type { Evidence } from "../../../src/model/findings.js";
import type { Remark } from "../../../src/projections/dashboard/diff.js";
import { describeTrial } from "../../../src/projections/trials.js";
import { Diff } from "./diff.js";
import { Sign, Some } from "./parts.js";
import { useAnswer } from "./server.js";

interface BlobProps {
  /** A run's blob, or the diff between two commits. */
  source: { run: string; name: string } | { base: string; work?: string };
  /** With these, the text is a diff. */
  remarks?: readonly Remark[];
}

export function BlobText({ source, remarks }: BlobProps): VNode {
  const { value, error } = useAnswer("name" in source ? "blob" : "work", source);
  if (!value?.text.trim()) return <p class="empty">{error ?? (value ? "Nothing was printed." : "Loading…")}</p>;
  return remarks ? <Diff patch={value.text} remarks={remarks} /> : <pre>{value.text}</pre>;
}

interface FoldProps {
  summary: ComponentChildren;
  open?: boolean;
  children: ComponentChildren;
}

/** Its content is drawn only while it is open. */
export function Fold({ summary, open, children }: FoldProps): VNode {
  const [opened, setOpened] = useState(open ?? false);
  return (
    <details class="fold" open={opened} onToggle={(event) => setOpened(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {opened && children}
    </details>
  );
}

export function Commands({ run, evidence }: { run: string; evidence: readonly Evidence[] }): VNode {
  const isRerun = (ran: Evidence): boolean =>
    ran !== evidence.find(({ kind, command }) => kind === ran.kind && command === ran.command);
  const drawSummary = (ran: Evidence): VNode => (
    <>
      <Sign status={describeTrial(ran) ? "pending" : ran.exit === 0 || ran.known_failures ? "done" : "failed"} />
      <span>{describeTrial(ran) ?? `${ran.kind.replaceAll("_", " ")}${isRerun(ran) ? ", run again" : ""}`}</span>
      <code class="grow" title={ran.command}>
        {ran.command}
      </code>
      <span class="muted">
        {ran.exit === null ? "stopped" : `exit ${ran.exit}`} · {ran.reused ? "kept result" : formatDuration(ran.ms)}
      </span>
    </>
  );
  return (
    <Some items={evidence} limit={20}>
      {(ran) => (
        <Fold summary={drawSummary(ran)}>
          <BlobText key={ran.output} source={{ run, name: ran.output }} />
        </Fold>
      )}
    </Some>
  );
}
