import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { describeError } from "../../../src/base/errors.js";
import type { TaskDetail, Verb } from "../../../src/projections/dashboard/detail.js";
import { sendChoice } from "./server.js";

const LABELS: Record<Verb, string> = { approve: "Approve", reject: "Reject", retry: "Retry" };

/** `barred` says why nothing can be decided from here. */
export function Decide({ run, task, barred }: { run: string; task: TaskDetail; barred?: string }): VNode {
  const [words, setWords] = useState("");
  const [busy, setBusy] = useState(false);
  const [said, setSaid] = useState<{ text: string; failed?: boolean }>();

  async function choose(verb: Verb): Promise<void> {
    setBusy(true);
    try {
      setSaid({ text: (await sendChoice({ run, task: task.key, verb, at: task.seq, words })).message });
      setWords("");
    } catch (error) {
      setSaid({ text: describeError(error), failed: true });
    }
    setBusy(false);
  }

  const label = task.verbs.includes("reject")
    ? "A reason to reject, or a note for the retry"
    : "A note for the next attempt";
  return (
    <>
      {task.verbs.length > 0 && barred && <p class="muted">{barred}</p>}
      {task.verbs.length > 0 && !barred && (
        <div class="decide" role="group" aria-label="Decide">
          <input
            aria-label={label}
            placeholder={label}
            value={words}
            onInput={(event) => setWords(event.currentTarget.value)}
          />
          {task.verbs.map((verb, index) => (
            <button
              key={verb}
              class={index === 0 ? "button primary" : "button"}
              disabled={busy}
              onClick={() => void choose(verb)}
            >
              {LABELS[verb]}
            </button>
          ))}
        </div>
      )}
      <p role="status" class={said && `notice ${said.failed ? "failed" : "done"}`}>
        {said?.text}
      </p>
    </>
  );
}
