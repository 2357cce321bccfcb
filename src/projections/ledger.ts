// Writes the ledger, a Markdown file with one line for each step. Like the log that it is made from, it only grows.
import { escapeMarkdown } from "../base/text/escape.js";
import type { Event } from "../events/schema.js";
import { describeEvent, isNotable } from "./sentences.js";

export const LEDGER_HEADING = "# countersign ledger";

/** What one event adds to the ledger. */
export function formatLedgerEntry(event: Event): string {
  if (!isNotable(event)) return "";
  const note = (label: string, text: string): string => `- ${label}: ${escapeMarkdown(text, 1000)}`;
  const lines = [`- ${event.at.slice(0, 19)}Z #${event.seq} ${escapeMarkdown(describeEvent(event), 1000)}`];
  if (event.type === "run.started") {
    const { assumptions, assumed } = event.data.plan;
    lines.unshift(`${LEDGER_HEADING}: ${escapeMarkdown(event.run)}\n`);
    lines.push(...[...assumptions, ...assumed].map((text) => note("ASSUMED", text)));
  }
  if (event.type === "report.submitted") {
    lines.push(...event.data.concerns.map((text) => note("CONCERN", `${event.task}: ${text}`)));
  }
  return `${lines.join("\n")}\n`;
}
