// What an agent said and did. The page holds one bounded page of a transcript, however long that is.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { TranscriptEntry } from "../../../src/model/transcript.js";
import { Sign } from "./parts.js";
import { POLL_MS, useAnswer } from "./server.js";

interface EntriesProps {
  entries: readonly TranscriptEntry[];
  /** The last entry is the latest of a phase that goes on. */
  live: boolean;
  /** Each entry takes one line. */
  brief?: boolean;
}

const takeLastLine = (text: string): string => text.trimEnd().split("\n").at(-1) ?? "";

export function Entries({ entries, live, brief }: EntriesProps): VNode {
  const results = new Map(entries.flatMap((entry) => (entry.kind === "result" ? [[entry.call, entry.ok]] : [])));
  const drawEntry = (entry: TranscriptEntry): VNode | null => {
    const text = brief ? takeLastLine(entry.text) : entry.text;
    if (entry.kind === "call") {
      const failed = !entry.allowed || results.get(entry.number) === false;
      const status = failed ? "failed" : live && entry === entries.at(-1) ? "running" : "done";
      return (
        <p class={status}>
          <Sign status={status} /> <code>{entry.text}</code>
          {!entry.allowed && <small> denied: {entry.reason}</small>}
        </p>
      );
    }
    if (entry.kind === "question") return <p>Asked: {`${text}\nAnswer: ${entry.answer}`}</p>;
    if (entry.kind === "said") return <p>{text}</p>;
    if (entry.kind === "result" && entry.unasked)
      return <pre>{`Without asking: ${entry.subject}\n${text}`.trimEnd()}</pre>;
    if (entry.kind === "result" && entry.call === undefined) return <pre>{`${entry.subject}: ${text}`}</pre>;
    if (entry.kind === "result" || entry.kind === "output") return text === "" ? null : <pre>{text}</pre>;
    return <p class="muted">{text}</p>;
  };
  return <div class={brief ? "entries brief" : "entries"}>{entries.map(drawEntry)}</div>;
}

export function Transcript({ live, ...query }: { run: string; task: string; job: number; live: boolean }): VNode {
  /** Where each earlier page that was asked for ends. */
  const [pages, setPages] = useState<number[]>([]);
  const before = pages.at(-1);
  const following = live && before === undefined;
  const { value, error } = useAnswer("transcript", { ...query, before }, following ? POLL_MS : undefined);
  const frame = useRef<HTMLDivElement>(null);
  const atBottom = useRef(true);
  useLayoutEffect(() => {
    if (atBottom.current) frame.current?.scrollTo(0, frame.current.scrollHeight);
  }, [value]);
  if (!value?.entries.length) return <p class="empty">{error ?? (value ? "Nothing was said yet." : "Loading…")}</p>;
  return (
    <div
      class="transcript"
      role="log"
      aria-live="off"
      tabIndex={0}
      ref={frame}
      onScroll={({ currentTarget: box }) =>
        (atBottom.current = box.scrollHeight - box.scrollTop - box.clientHeight < 8)
      }
    >
      {value.start > 0 && (
        <button class="link" onClick={() => setPages([...pages, value.start])}>
          Earlier
        </button>
      )}
      <Entries entries={value.entries} live={following} />
      {before !== undefined && (
        <button class="link" onClick={() => setPages(pages.slice(0, -1))}>
          Later
        </button>
      )}
    </div>
  );
}
