import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { formatCount } from "../../../src/base/text/clip.js";
import type { TranscriptLabel } from "../../../src/model/transcript.js";
import type { ActionRow, AttemptDetail } from "../../../src/projections/dashboard/detail.js";
import { listRemarks } from "../../../src/projections/dashboard/diff.js";
import { BlobText, Commands, Fold } from "./blob.js";
import { RemarkCounts } from "./diff.js";
import { Findings, Sign, Some } from "./parts.js";
import { Transcript } from "./transcript.js";

const MARKS: Record<ActionRow["mark"], [status: string, words: string]> = {
  done: ["done", ""],
  proposed: ["done", ""],
  undone: ["pending", "not done"],
  planned: ["pending", ""],
  unproposed: ["done", "not proposed"],
  changed: ["done", "changed with no call for it"],
  running: ["running", "running"],
  interrupted: ["waiting", "interrupted"],
  denied: ["failed", "denied"],
};

function ActionList({
  title,
  actions,
  none,
  plain,
  fromEnd,
}: {
  title: string;
  actions: ActionRow[];
  none: string;
  plain?: boolean;
  fromEnd?: boolean;
}): VNode {
  return (
    <div role="group" aria-label={title}>
      <h3>{title}</h3>
      {actions.length === 0 && <p class="muted">{none}</p>}
      <Some items={actions} limit={12} fromEnd={fromEnd}>
        {({ tool, target, mark, times, reasoning, findings }) => {
          // Where nothing was proposed, no call departs from the proposal.
          const [status, words] = MARKS[plain && (mark === "unproposed" || mark === "changed") ? "done" : mark];
          const remarks = [words, times > 1 && `${times} times`, ...(findings ?? []).map(({ rule }) => rule)];
          return (
            <div class="action-row" title={reasoning}>
              <Sign status={status} />
              <div>
                <span class="muted">{tool}</span> <code>{target}</code>
                <small class={status === "done" ? "waiting" : status}>{remarks.filter(Boolean).join(" · ")}</small>
              </div>
            </div>
          );
        }}
      </Some>
    </div>
  );
}

interface Props {
  run: string;
  task: string;
  attempt: AttemptDetail;
  /** The attempt's transcripts, oldest first. */
  labels: readonly TranscriptLabel[];
  /** The job that is under way. */
  liveJob?: number;
}

export function AttemptView({ run, task, attempt, labels, liveJob }: Props): VNode {
  const { findings, proposed, done, report, evidence, patch, paths, testEdits, challengePatch, notes = [] } = attempt;
  const objections = findings.filter(({ severity }) => severity !== "warn");
  const warnings = findings.filter(({ severity }) => severity === "warn");
  const denials = done.flatMap((action) => action.findings ?? []);
  const remarks = useMemo(() => listRemarks(findings, testEdits), [attempt]);
  const drawTranscript = ({ job, phase }: TranscriptLabel): VNode => (
    <Fold key={job} summary={`Transcript of ${phase}`} open={job === liveJob}>
      <Transcript run={run} task={task} job={job} live={job === liveJob} />
    </Fold>
  );
  const diffSummary = (
    <>
      <span class="grow">Diff</span>
      <RemarkCounts remarks={remarks} />
      <span class="muted">{formatCount(paths.length, "file")}</span>
    </>
  );
  return (
    <>
      {objections.length > 0 && <h3>Findings</h3>}
      <Findings findings={objections} />
      {(evidence.length > 0 || paths.length > 0) && <h3>Evidence</h3>}
      {paths.length > 0 && (
        <Fold summary={diffSummary} open>
          <BlobText
            source={patch ? { run, name: patch } : { base: attempt.base, work: attempt.work }}
            remarks={remarks}
          />
        </Fold>
      )}
      {challengePatch && (
        <Fold summary="The challenger's tests, which do not land">
          <BlobText source={{ run, name: challengePatch }} remarks={[]} />
        </Fold>
      )}
      <Commands run={run} evidence={evidence} />
      {notes.map((note) => (
        <p class="claim muted">{note}</p>
      ))}
      {warnings.length > 0 && <h3>Warnings</h3>}
      <Findings findings={warnings} />
      <div class="beside">
        <ActionList title="Proposed" actions={proposed} none="No proposal." />
        <ActionList title="Really done" actions={done} none="Nothing." plain={proposed.length === 0} fromEnd />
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
      {labels.length + attempt.transcripts.length > 0 && <h3>Transcripts</h3>}
      {labels.map(drawTranscript)}
      {labels.length === 0 &&
        attempt.transcripts.map(({ phase, text }) => (
          <Fold summary={`Output of ${phase}`}>
            <BlobText source={{ run, name: text }} />
          </Fold>
        ))}
      {denials.length > 0 && <h3>Why calls were denied</h3>}
      <Findings findings={denials} />
    </>
  );
}
