// A person's decisions about a task. Each text field has its own button, so Enter and Tab never reach another verb.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { describeError } from "../../../src/base/errors.js";
import type { TaskDetail, Verb } from "../../../src/projections/dashboard/detail.js";
import { sendChoice } from "./server.js";

const FORMS: Record<Verb, { button: string; field?: string }> = {
  approve: { button: "Approve" },
  reject: { button: "Reject", field: "A reason to reject" },
  retry: { button: "Retry", field: "A note for the next attempt" },
};
const MESSAGE_MS = 6000;

interface Props {
  run: string;
  task: TaskDetail;
  /** Why nothing can be decided from here. */
  barred?: string;
  onDecided: () => void;
}

export function Decide({ run, task, barred, onDecided }: Props): VNode {
  const [words, setWords] = useState<Partial<Record<Verb, string>>>({});
  const [busy, setBusy] = useState(false);
  const [said, setSaid] = useState<{ text: string; failed?: boolean }>();
  useEffect(() => {
    if (!said || said.failed) return;
    const timer = setTimeout(() => setSaid(undefined), MESSAGE_MS);
    return () => clearTimeout(timer);
  }, [said]);

  async function submit(verb: Verb, event: Event): Promise<void> {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    try {
      const { message } = await sendChoice({ run, task: task.key, verb, at: task.seq, words: words[verb] ?? "" });
      setSaid({ text: message });
      setWords({});
      onDecided();
    } catch (error) {
      setSaid({ text: describeError(error), failed: true });
    }
    setBusy(false);
  }

  const drawForm = (verb: Verb, index: number): VNode => (
    <form key={verb} onSubmit={(event) => void submit(verb, event)}>
      {FORMS[verb].field && (
        <input
          aria-label={FORMS[verb].field}
          placeholder={FORMS[verb].field}
          value={words[verb] ?? ""}
          onInput={(event) => setWords({ ...words, [verb]: event.currentTarget.value })}
        />
      )}
      <button class={index === 0 ? "button primary" : "button"} aria-disabled={busy}>
        {FORMS[verb].button}
      </button>
    </form>
  );
  return (
    <>
      {task.verbs.length > 0 && barred && <p class="muted">{barred}</p>}
      {task.verbs.length > 0 && !barred && (
        <div class="decide" role="group" aria-label="Decide">
          {task.verbs.map(drawForm)}
        </div>
      )}
      <p role="status" class={said && `notice ${said.failed ? "failed" : "done"}`}>
        {said?.text}
      </p>
    </>
  );
}
