// Finds the lines of a plan that tell the agent to stop and wait for a person.
import { isNothing } from "./inline.js";

const MENTION = /\bSTOP[- ]line\b|\bhuman[- _]gate\b|\bcheckpoint:human|红线/i;
const DENIAL = /\b(?:no|not|never|without|nothing)\b.{0,30}(?:STOP|human)/i;
const LABELLED = /^[^\p{L}]*(?:STOP[- ]line|human[- _]gate)\**[:：](.*)/iu;
/** STOP counts only in capitals and as an order of its own, because "Stop the server" is an ordinary step. */
const CAPITAL_STOP =
  /(?:^[^\p{L}]*|[.:;,—–] \**)STOP\**(?:$|\s*[:：.,!—–-]\**(?:\s|$)| (?:here|and|before|until|for)\b)/u;
const WAITS =
  /(?:^[^\p{L}]*|[.:;,—–] |\b(?:and|then) )(?:(?:wait|ask|pause) for|await|get|obtain) (?:[\w']+ ){0,2}(?:approval|sign-?off|go-ahead)(?:\W*$|[.,;:]| (?:before|from|to|of)\b)/iu;

/** Whether a line is itself an instruction to stop, wherever it is in the plan. */
export function ordersStop(line: string): boolean {
  const text = line.slice(0, 500);
  const [, value] = LABELLED.exec(text) ?? [];
  return value === undefined ? CAPITAL_STOP.test(text) : !isNothing(value);
}

/** Counts the steps of a task that wait for a person. */
export function countHumanStops(steps: string): number {
  const mentions = (line: string): boolean =>
    !LABELLED.test(line) && (MENTION.test(line) || WAITS.test(line.slice(0, 500))) && !DENIAL.test(line);
  return steps.split("\n").filter((line) => ordersStop(line) || mentions(line)).length;
}
