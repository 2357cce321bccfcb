// What a reader of a program's output is, and the parts that several readers share.
import * as z from "zod";
import { LIMITS } from "../../base/limits.js";
import { parseAgentJson } from "../../model/agent-output.js";

export interface CallResult {
  /** The call's command or path, as the program names it. */
  subject: string;
  ok: boolean;
  text: string;
  /** The agent made the call without asking, so it was not audited. */
  unasked?: boolean;
}

/** Receives what a reader finds. Calls are not among that, because the audit knows them better. */
export interface OutputListener {
  /** Takes a line that is not one of the program's events. */
  addLine(kind: "said" | "output", line: string): void;
  /** Takes a message of the agent's, or a piece of one. The next entry of another kind ends the message. */
  addWords(words: string): void;
  /** Ends the agent's message, so that it is shown at once. */
  endWords(): void;
  addError(message: string): void;
  addResult(result: CallResult): void;
}

/** Starts to read one phase. It returns the function that takes each line of the program's standard output. */
export type OutputReader = (listener: OutputListener) => (line: string) => void;

/** Passes the events that fit `schema` to `handle`, and lines that are not JSON to the listener. */
export function readJsonEvents<T>(
  listener: OutputListener,
  schema: z.ZodType<T>,
  handle: (event: T) => void,
): (line: string) => void {
  return (line) => {
    const event = schema.safeParse(parseAgentJson(line)).data;
    if (event !== undefined) handle(event);
    else if (!line.startsWith("{")) listener.addLine("output", line);
  };
}

export function addMessage(listener: OutputListener, text: string): void {
  listener.addWords(text);
  listener.endWords();
}

/** Reads a text, or a list of blocks of which some have a text. */
export const contentSchema = z
  .union([z.string(), z.array(z.object({ text: z.string().optional() }))])
  .transform((content) =>
    typeof content === "string" ? content : content.flatMap(({ text }) => text ?? []).join("\n"),
  )
  .catch("");

const SUBJECT_FIELDS = ["command", "pattern", "file_path", "filePath", "path", "dir_path"];

/** Reads a tool's input, and returns its command or path. */
export const inputSubjectSchema = z
  .record(z.string(), z.unknown())
  .transform((input) => SUBJECT_FIELDS.map((name) => input[name]).find((value) => typeof value === "string") ?? "")
  .catch("");

/** Remembers each call's subject from its start until its result. */
export class StartedCalls {
  readonly #subjects = new Map<string, string>();

  add(id: string, subject: string): void {
    if (this.#subjects.size < LIMITS.openCalls) this.#subjects.set(id, subject);
  }

  take(id: string): string | undefined {
    const subject = this.#subjects.get(id);
    this.#subjects.delete(id);
    return subject;
  }
}
