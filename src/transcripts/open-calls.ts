// Finds the audited call that a program's result belongs to. A program may run several calls at once, and names each
// in its own way: with an absolute path, say, or with the shell that runs the command.
import { LIMITS } from "../base/limits.js";
import type { Action } from "../model/agent-output.js";
import type { CallResult } from "./readers/reader.js";

export interface OpenCall {
  /** The number of the call's entry. */
  number: number;
  tool: string;
  /** The text of the call's entry. */
  text: string;
}

const COMPARED_CHARS = 400;

/** Drops the quotes, separators and spaces in which two spellings of one command or path differ. */
function simplify(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, "").slice(-COMPARED_CHARS);
}

/** Returns 0 unless one text ends with the other, and 1 if they are equal. */
function rateLikeness(a: string, b: string): number {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  return short !== "" && long.endsWith(short) ? short.length / long.length : 0;
}

export class OpenCalls {
  #calls: (OpenCall & { names: string[] })[] = [];
  #refusals: string[] = [];

  add(call: OpenCall, { tool, file_path = "", parameters }: Action): void {
    const names = tool === "Bash" || tool === "Read" ? [file_path, parameters] : [file_path];
    if (this.#calls.push({ ...call, names: names.map(simplify) }) > LIMITS.openCalls) this.#calls.shift();
  }

  /** Notes the text with which a call was denied or a question answered. Programs repeat it as the call's error. */
  addRefusal(text: string): void {
    const start = simplify(text.slice(0, COMPARED_CHARS));
    if (start !== "" && this.#refusals.push(start) > LIMITS.openCalls) this.#refusals.shift();
  }

  repeatsRefusal({ ok, text }: CallResult): boolean {
    const said = ok ? "" : text.slice(0, 4 * COMPARED_CHARS).replace(/[^\p{L}\p{N}]/gu, "");
    return this.#refusals.some((refusal) => said.includes(refusal));
  }

  /** Returns the call that fits the result best, and forgets it. A result without a subject is the latest call's. */
  take({ subject }: CallResult): OpenCall | undefined {
    const name = simplify(subject);
    const ratings = this.#calls.map(({ names }) => Math.max(...names.map((one) => rateLikeness(one, name))));
    const best = Math.max(0, ...ratings);
    if (best === 0) return name === "" ? this.#calls.pop() : undefined;
    return this.#calls.splice(ratings.indexOf(best), 1)[0];
  }
}
