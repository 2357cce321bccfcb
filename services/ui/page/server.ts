// Fetches the page's data from the dashboard's server.
import { useEffect, useRef, useState } from "preact/hooks";
import { describeError } from "../../../src/base/errors.js";
import type { Answers, Choice, ChoiceReply } from "../routes.js";

type Query = Record<string, string | number | undefined>;

const headers = { authorization: `Bearer ${new URLSearchParams(location.search).get("token")}` };
const TIMEOUT_MS = 60_000;
/** The page asks for the pulse all the time, so a short wait for it shows soon that the server has stopped. */
const PULSE_TIMEOUT_MS = 4000;
export const POLL_MS = 600;
const RETRY_MS = 1500;

async function request(path: string, init?: RequestInit): Promise<string> {
  const signal = AbortSignal.timeout(path.startsWith("pulse") ? PULSE_TIMEOUT_MS : TIMEOUT_MS);
  const response = await fetch(`/api/${path}`, { ...init, headers, signal }).catch(() => {
    throw new Error("The dashboard's server does not answer. If it has stopped, start it again with: countersign ui");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

export async function sendChoice(choice: Choice): Promise<ChoiceReply> {
  return JSON.parse(await request("decision", { method: "POST", body: JSON.stringify(choice) })) as ChoiceReply;
}

export interface Asked<T> {
  /** The last answer, which stays until the next one has come. */
  value?: T;
  error?: string;
}

/**
 * Asks whenever the query changes, and again every `everyMs`. One request is under way at a time and then the latest
 * query is asked, so dragging the slider never builds a queue.
 */
export function useAnswer<Path extends keyof Answers>(
  path: Path,
  query: Query,
  everyMs?: number,
): Asked<Answers[Path]> {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  const address = `${path}?${new URLSearchParams(pairs).toString()}`;
  const [asked, setAsked] = useState<Asked<Answers[Path]>>({});
  const line = useRef({ address, everyMs, busy: false, closed: false, text: "", timer: 0 }).current;
  Object.assign(line, { address, everyMs });

  async function ask(): Promise<void> {
    if (line.busy || line.closed) return;
    line.busy = true;
    clearTimeout(line.timer);
    const wanted = line.address;
    let failed = false;
    try {
      const text = await request(wanted);
      if (text !== line.text) setAsked({ value: JSON.parse(text) as Answers[Path] });
      line.text = text;
    } catch (error) {
      setAsked(({ value }) => ({ value, error: describeError(error) }));
      [line.text, failed] = ["", true];
    }
    line.busy = false;
    const pause = failed ? RETRY_MS : line.everyMs;
    if (line.address !== wanted) void ask();
    else if (pause !== undefined) line.timer = window.setTimeout(() => void ask(), pause);
  }

  useEffect(() => void ask(), [address, everyMs]);
  useEffect(() => () => void (line.closed = true), []);
  return asked;
}
