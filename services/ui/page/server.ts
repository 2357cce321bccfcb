// Fetches the page's data from the dashboard's server.
import { useEffect, useRef, useState } from "preact/hooks";
import { describeError } from "../../../src/base/errors.js";
import type { Answers, Choice, ChoiceReply } from "../routes.js";

type Query = Record<string, string | number | undefined>;

const headers = { authorization: `Bearer ${new URLSearchParams(location.search).get("token")}` };
const TIMEOUT_MS = 60_000;
const RETRY_MS = 1500;

async function request(path: string, init?: RequestInit): Promise<string> {
  const response = await fetch(`/api/${path}`, { ...init, headers, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
    () => {
      throw new Error("The dashboard's server does not answer. Start it again with: countersign ui");
    },
  );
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
  const line = useRef({ address, busy: false, closed: false, text: "", timer: 0 }).current;
  line.address = address;

  async function ask(): Promise<void> {
    if (line.busy || line.closed) return;
    line.busy = true;
    clearTimeout(line.timer);
    const wanted = line.address;
    let pause = everyMs;
    try {
      const text = await request(wanted);
      if (text !== line.text) setAsked({ value: JSON.parse(text) as Answers[Path] });
      line.text = text;
    } catch (error) {
      setAsked(({ value }) => ({ value, error: describeError(error) }));
      [line.text, pause] = ["", RETRY_MS];
    }
    line.busy = false;
    if (line.address !== wanted) void ask();
    else if (pause !== undefined) line.timer = window.setTimeout(() => void ask(), pause);
  }

  useEffect(() => void ask(), [address]);
  useEffect(() => () => void (line.closed = true), []);
  return asked;
}
