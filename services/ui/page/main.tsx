// Chooses the run that the page shows.
import { type VNode, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { usePageLocation } from "./hooks.js";
import { Run } from "./run.js";
import { POLL_MS, useAnswer } from "./server.js";

function App(): VNode {
  const [view, go] = usePageLocation();
  const { value: pulse, error } = useAnswer("pulse", { run: view.run }, POLL_MS);
  const [known, setKnown] = useState<string[]>();
  useEffect(() => {
    if (pulse && view.run === undefined) go({ run: pulse.run }, true);
    if (pulse && !known) setKnown(pulse.runs);
  }, [pulse, view.run]);
  // Until the chosen run has answered, the pulse is still that of the run before.
  if (!pulse || pulse.run !== view.run) {
    return (
      <p class="empty" role={error ? "alert" : undefined}>
        {error ?? "Loading…"}{" "}
        {error && view.run !== undefined && (
          <button class="link" onClick={() => location.assign(location.search)}>
            Open the latest run
          </button>
        )}
      </p>
    );
  }
  const open = (run: string): void => {
    setKnown(pulse.runs);
    go({ run, task: "", at: undefined });
  };
  // A run that starts later is offered, and does not take the page away.
  const newRun = pulse.runs.find((run) => known && !known.includes(run) && run !== pulse.run);
  return <Run key={pulse.run} pulse={pulse} view={view} go={go} error={error} open={open} newRun={newRun} />;
}

const root = document.getElementById("app");
if (root) render(<App />, root);
