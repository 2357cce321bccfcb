// Turns one phase's output and calls into the entries of its transcript.
import { StringDecoder } from "node:string_decoder";
import { LIMITS } from "../base/limits.js";
import { clip, formatCount } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import { shortenOutput } from "../base/text/excerpt.js";
import { describeAction } from "../model/actions.js";
import { parseAgentJson } from "../model/agent-output.js";
import type { TranscriptEntry } from "../model/transcript.js";
import type { Answer, Call, Outcome } from "../protocol/messages.js";
import { OpenCalls } from "./open-calls.js";
import { dropRoutineLines, findOutputReader } from "./readers/index.js";
import type { CallResult, OutputListener } from "./readers/reader.js";

export interface RecorderPorts {
  emit(entry: TranscriptEntry): void;
  /** Text is masked before it is cut, because a cut could leave half a secret that nothing recognises (I12). */
  mask(text: string): string;
  now(): number;
}

type Unnumbered<Entry = TranscriptEntry> = Entry extends unknown ? Omit<Entry, "number" | "at"> : never;

/** Returns a function that takes a stream's chunks, and last none. It passes the lines that each chunk completes to `take`. */
function gatherLines(take: (lines: string) => void): (chunk?: Buffer) => void {
  const decoder = new StringDecoder("utf8");
  let unfinished = "";
  return (chunk) => {
    const text = chunk ? decoder.write(chunk) : `${decoder.end()}${unfinished && "\n"}`;
    const end = text.lastIndexOf("\n");
    if (end >= 0) {
      take(unfinished + text.slice(0, end));
      unfinished = text.slice(end + 1);
    } else if (unfinished.length < LIMITS.agentLineBytes) unfinished += text;
  };
}

/** Removes the JSON answer that ends an agent's last message, because the `end` entry says it in words. */
function dropAnswer(message: string): string {
  const start = message.search(/^(```(json)?\s*)?\{/m);
  const answer = start < 0 ? undefined : parseAgentJson(message.slice(start).replace(/^```(json)?|```$/g, ""));
  return answer && ["status", "report", "proposed_actions", "items"].some((key) => key in answer)
    ? message.slice(0, start)
    : message;
}

function describeOutcome(outcome: Outcome): string {
  if (outcome.kind === "report") {
    const { status, summary } = outcome.report;
    return `reported ${status}${summary && `: ${summary}`}`;
  }
  if (outcome.kind === "proposal") return `proposed ${formatCount(outcome.proposal.proposed_actions.length, "action")}`;
  if (outcome.kind === "review") return `reviewed ${formatCount(outcome.items.length, "item")}`;
  if (outcome.kind === "failed") return outcome.findings[0]?.message ?? "failed";
  if (outcome.kind === "trouble") return outcome.message;
  if (outcome.kind === "rate_limit") return outcome.outage ? "could not reach its model" : "hit a rate limit";
  return outcome.kind === "stopped" ? "was stopped" : "answered";
}

export class TranscriptRecorder implements OutputListener {
  #count = 0;
  /** The lines of one chunk become one entry, as far as they fit. */
  #lines?: { kind: "said" | "output"; text: string };
  #words = "";
  readonly #calls = new OpenCalls();
  readonly #streams: Record<"stdout" | "stderr", (chunk?: Buffer) => void>;

  /** `harness` is undefined for a task's `run` command. */
  constructor(
    harness: string | undefined,
    readonly ports: RecorderPorts,
  ) {
    const readLine = findOutputReader(harness)?.(this);
    this.#streams = {
      stdout: gatherLines((lines) => {
        if (readLine) for (const line of lines.split("\n")) readLine(line);
        else this.#addPlainLines(harness === undefined ? "output" : "said", lines);
      }),
      stderr: gatherLines((lines) => this.#addPlainLines("output", dropRoutineLines(harness, lines))),
    };
  }

  /** Takes a chunk of the program's output, which must be masked already. */
  addOutput(stream: "stdout" | "stderr", chunk: Buffer): void {
    this.#streams[stream](chunk);
    this.#endLines();
  }

  addCall(call: Call, { allow, text }: Answer): void {
    if (call.kind === "usage") return;
    if (call.kind === "question" || !allow) this.#calls.addRefusal(text);
    const [answer, limit] = [this.#shorten(text, LIMITS.transcriptResultChars), LIMITS.transcriptResultChars];
    if (call.kind === "question") return this.#add({ kind: "question", text: this.#shorten(call.text, limit), answer });
    const what = this.#shorten(describeAction(call.action), limit);
    this.#add({ kind: "call", text: what, allowed: allow, reason: allow ? undefined : answer });
    if (allow) this.#calls.add({ number: this.#count, tool: call.action.tool, text: what }, call.action);
  }

  /** Records what is still unfinished, and how the phase ended if that is known. */
  end(outcome?: Outcome): void {
    for (const take of Object.values(this.#streams)) take();
    this.#endLines();
    this.endWords();
    if (outcome) this.#add({ kind: "end", text: this.#shorten(describeOutcome(outcome)) });
  }

  addLine(kind: "said" | "output", line: string): void {
    const text = clip(line, LIMITS.transcriptEntryChars);
    const held = this.#lines;
    if (held?.kind === kind && held.text.length + text.length < LIMITS.transcriptEntryChars) {
      held.text += `\n${text}`;
    } else {
      this.#endLines();
      this.#lines = { kind, text };
    }
  }

  addWords(words: string): void {
    if (this.#words.length < LIMITS.agentLineBytes) this.#words += words;
  }

  endWords(): void {
    const text = dropAnswer(this.#words.trim()).trimEnd();
    this.#words = "";
    if (text !== "") this.#add({ kind: "said", text: this.#shorten(text) });
  }

  addError(message: string): void {
    if (message !== "") this.#add({ kind: "output", text: this.#shorten(message) });
  }

  addResult(result: CallResult): void {
    const { ok, unasked } = result;
    if (!unasked && this.#calls.repeatsRefusal(result)) return;
    const call = unasked ? undefined : this.#calls.take(result);
    const whole = result.text.trimEnd();
    // What a file held, or that it was written, says nothing that the call does not.
    const worthShowing = !ok || !["Read", "Write", "Edit", "Delete"].includes(call?.tool ?? "");
    const text = worthShowing ? shortenOutput(this.ports.mask(whole), LIMITS.transcriptResultChars) : "";
    const subject = toOneLine(call?.text ?? this.ports.mask(result.subject), 200);
    this.#add({ kind: "result", call: call?.number, subject, ok, text, ...(unasked && { unasked }) });
  }

  /** Takes as many lines at once as an entry holds, so that a flood of short lines costs little. */
  #addPlainLines(kind: "said" | "output", lines: string): void {
    for (let start = 0; start < lines.length;) {
      const limit = start + LIMITS.transcriptEntryChars;
      const fitting = limit < lines.length ? lines.lastIndexOf("\n", limit) : -1;
      const found = fitting >= start ? fitting : lines.indexOf("\n", limit);
      const end = found < 0 ? lines.length : found;
      this.addLine(kind, lines.slice(start, end));
      start = end + 1;
    }
  }

  #shorten(text: string, limit: number = LIMITS.transcriptEntryChars): string {
    return clip(this.ports.mask(text), limit);
  }

  #endLines(): void {
    const held = this.#lines;
    this.#lines = undefined;
    if (held && /\S/.test(held.text)) this.#emit(held);
  }

  #add(entry: Unnumbered): void {
    this.#endLines();
    if (this.#words !== "") this.endWords();
    this.#emit(entry);
  }

  #emit(entry: Unnumbered): void {
    this.ports.emit({ number: ++this.#count, at: this.ports.now(), ...entry });
  }
}
