// The lines of a plan that hand over to a person.
import { isNothing } from "./inline.js";

const MENTION = /\bSTOP[- ]line\b|\bhuman[- _]gate\b|\bcheckpoint:human|红线/i;
const DENIAL = /\b(?:no|not|never|without|nothing)\b.{0,30}(?:STOP|human)/i;
const LABELLED = /^[^\p{L}]*(?:STOP[- ]line|human[- _]gate)\**[:：](.*)/iu;
/** In capitals and followed by a pause, since "Stop the server" is an ordinary step. */
const SHOUTED = /(?:^[^\p{L}]*|[.:;,—–] \**)STOP\**(?:$|\s*[:：.,!—–-]\**(?:\s|$)| (?:here|and|before|until|for)\b)/u;
const WAITS =
  /(?:^[^\p{L}]*|[.:;,—–] |\b(?:and|then) )(?:(?:wait|ask|pause) for|await|get|obtain) (?:[\w']+ ){0,2}(?:approval|sign-?off|go-ahead)(?:\W*$|[.,;:]| (?:before|from|to|of)\b)/iu;

/** Whether a line is itself an order to stop, wherever it stands. */
export function ordersStop(line: string): boolean {
  const text = line.slice(0, 500);
  const [, value] = LABELLED.exec(text) ?? [];
  return value === undefined ? SHOUTED.test(text) : !isNothing(value);
}

/** How many of a task's steps hand over to a person. */
export function humanStops(steps: string): number {
  const mentions = (line: string): boolean =>
    !LABELLED.test(line) && (MENTION.test(line) || WAITS.test(line.slice(0, 500))) && !DENIAL.test(line);
  return steps.split("\n").filter((line) => ordersStop(line) || mentions(line)).length;
}
