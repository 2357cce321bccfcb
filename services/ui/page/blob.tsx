// Diffs, output and transcripts. Each is fetched when it is opened.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { formatDuration } from "../../../src/base/text/duration.js";
import type { Evidence } from "../../../src/model/findings.js";
import { describeTrial } from "../../../src/projections/trials.js";
import { Sign, Some } from "./parts.js";
import { useAnswer } from "./server.js";

interface Named {
  run: string;
  name: string;
  diff?: boolean;
}

const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

/** Each line with its class. The headers between a file's name and its first hunk say little, and mostly go. */
function classifyDiffLines(patch: string): [kind: string, text: string][] {
  let inHeader = false;
  return patch
    .trimEnd()
    .split("\n")
    .flatMap((line): [string, string][] => {
      if (line.startsWith("diff --git ")) {
        inHeader = true;
        return [["file", /^diff --git a\/(.+) b\/\1$/.exec(line)?.[1] ?? line.slice(11)]];
      }
      inHeader &&= !line.startsWith("@@");
      if (inHeader) return /^(index |--- |\+\+\+ |new file mode 100644)/.test(line) ? [] : [["hunk", line]];
      return [[LINE_KINDS[line.charAt(0)] ?? "", line]];
    });
}

function BlobText({ run, name, diff }: Named): VNode {
  const { value, error } = useAnswer("blob", { run, name });
  if (!value?.text.trim()) return <p class="empty">{error ?? (value ? "Nothing was printed." : "Loading…")}</p>;
  if (!diff) return <pre>{value.text}</pre>;
  return (
    <pre class="diff">
      <Some items={classifyDiffLines(value.text)} limit={500}>
        {([kind, text]) => <span class={kind}>{text || " "}</span>}
      </Some>
    </pre>
  );
}

export function Fold({ open, children, ...blob }: Named & { open?: boolean; children: ComponentChildren }): VNode {
  const [opened, setOpened] = useState(open ?? false);
  return (
    <details class="fold" open={opened} onToggle={(event) => setOpened(event.currentTarget.open)}>
      <summary>{children}</summary>
      {opened && <BlobText key={blob.name} {...blob} />}
    </details>
  );
}

export function Commands({ run, evidence }: { run: string; evidence: readonly Evidence[] }): VNode {
  return (
    <Some items={evidence} limit={20}>
      {(ran) => (
        <Fold run={run} name={ran.output}>
          <Sign status={describeTrial(ran) ? "pending" : ran.exit === 0 || ran.known_failures ? "done" : "failed"} />
          <span>{describeTrial(ran) ?? ran.kind.replaceAll("_", " ")}</span>
          <code class="grow" title={ran.command}>
            {ran.command}
          </code>
          <span class="muted">
            {ran.exit === null ? "stopped" : `exit ${ran.exit}`} · {formatDuration(ran.ms)}
          </span>
        </Fold>
      )}
    </Some>
  );
}
