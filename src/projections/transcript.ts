// A transcript as lines for a terminal. The agent's text always stands right of a label, so it cannot pass for ours.
import { makePrintable } from "../base/text/escape.js";
import type { TranscriptEntry } from "../model/transcript.js";

const LABEL_COLUMNS = 9;

function addLabel(label: string, text: string): string[] {
  const lines = makePrintable(text).replace(/^\n+/, "").trimEnd().split("\n");
  return lines.map((line, index) => `${(index === 0 ? label : "").padEnd(LABEL_COLUMNS)}${line}`.trimEnd());
}

/** Returns no line for a call that succeeded without output. */
export function formatEntry(entry: TranscriptEntry): string[] {
  switch (entry.kind) {
    case "call":
      return entry.allowed
        ? addLabel("allowed", entry.text)
        : addLabel("denied", `${entry.text}\n${entry.reason ?? ""}`);
    case "result": {
      if (entry.unasked)
        return addLabel("unasked", `${entry.subject}${entry.ok ? "" : " (failed)"}\n${entry.text}`.trimEnd());
      if (entry.ok && entry.text === "") return [];
      const subject = entry.call === entry.number - 1 ? "" : `${entry.subject}\n`;
      return addLabel(entry.ok ? "result" : "failed", subject + entry.text);
    }
    case "question":
      return [...addLabel("asked", entry.text), ...addLabel("answer", entry.answer)];
    default:
      return addLabel(entry.kind, entry.text);
  }
}
