import type { VNode } from "preact";
import { formatCount } from "../../../src/base/text/clip.js";
import type { ActionRow, AttemptDetail } from "../../../src/projections/dashboard/detail.js";
import { Commands, Fold } from "./blob.js";
import { Findings, Sign, Some } from "./parts.js";

const MARKS: Record<ActionRow["mark"], [status: string, words: string]> = {
  done: ["done", ""],
  proposed: ["done", ""],
  undone: ["pending", "not done"],
  planned: ["pending", ""],
  unproposed: ["running", "not proposed"],
  changed: ["running", "changed with no call for it"],
  denied: ["failed", "denied"],
};

function ActionList({
  title,
  actions,
  none,
  plain,
}: {
  title: string;
  actions: ActionRow[];
  none: string;
  plain?: boolean;
}): VNode {
  return (
    <div role="group" aria-label={title}>
      <h3>{title}</h3>
      {actions.length === 0 && <p class="muted">{none}</p>}
      <Some items={actions} limit={12}>
        {({ tool, target, mark, times, reasoning, findings }) => {
          // Where nothing was proposed, no call departs from the proposal.
          const [status, words] = MARKS[plain && mark !== "denied" ? "done" : mark];
          const remarks = [words, times > 1 && `${times} times`, ...(findings ?? []).map(({ rule }) => rule)];
          return (
            <div class="action-row" title={reasoning}>
              <Sign status={status} />
              <div>
                <span class="muted">{tool}</span> <code>{target}</code>
                <small class={status}>{remarks.filter(Boolean).join(" · ")}</small>
              </div>
            </div>
          );
        }}
      </Some>
    </div>
  );
}

export function AttemptView({ run, attempt }: { run: string; attempt: AttemptDetail }): VNode {
  const { findings, proposed, done, report, evidence, patch, paths, transcripts } = attempt;
  const denials = done.flatMap((action) => action.findings ?? []);
  return (
    <>
      {findings.length > 0 && <h3>Findings</h3>}
      <Findings findings={findings} />
      <div class="beside">
        <ActionList title="Proposed" actions={proposed} none="No proposal." />
        <ActionList title="Really done" actions={done} none="Nothing." plain={proposed.length === 0} />
      </div>
      {report && (
        <>
          <h3>Claimed</h3>
          <p class="claim">
            <span class="tag">{report.status}</span> {report.summary}
          </p>
          {report.concerns.map((concern) => (
            <p class="claim">
              <span class="tag waiting">concern</span> {concern}
            </p>
          ))}
        </>
      )}
      {(evidence.length > 0 || transcripts.length > 0 || patch) && <h3>Record</h3>}
      {patch && (
        <Fold run={run} name={patch} diff open>
          <span class="grow">Diff</span>
          <span class="muted">{formatCount(paths.length, "file")}</span>
        </Fold>
      )}
      <Commands run={run} evidence={evidence} />
      {transcripts.map(({ phase, text }) => (
        <Fold run={run} name={text}>
          Transcript of {phase}
        </Fold>
      ))}
      {denials.length > 0 && <h3>Why calls were denied</h3>}
      <Findings findings={denials} />
    </>
  );
}
