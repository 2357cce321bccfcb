// An audit's verdict as GitHub Actions shows it: annotations on lines, and the summary of a step.
import { clip, formatCount, shortenHash } from "../base/text/clip.js";
import { escapeMarkdown, makePrintable, toCodeBlock } from "../base/text/escape.js";
import { type Finding, selectObjections } from "../model/findings.js";
import { type Audit, describeAudit, locateFinding } from "./audit.js";

/** The labels that stand for `--changes-tests` and `--changes-rules`. An empty one is turned off. */
export interface AcceptingLabels {
  tests: string;
  rules: string;
}

/** GitHub shows this many annotations of each level for a step. */
const MOST_ANNOTATIONS = 10;
/** A summary may have 1 MiB, and the rest of it needs some room too. */
const MOST_FINDINGS_BYTES = 600_000;
const MOST_RUNS = 50;

function encodeCharacters(text: string, special: RegExp): string {
  return makePrintable(text).replace(special, encodeURIComponent);
}

/** Returns one workflow command. Nothing in its text or its properties can end it or start another. */
export function formatAnnotation(
  level: "error" | "warning",
  text: string,
  properties: Record<string, string | number>,
): string {
  const named = Object.entries(properties).map(([key, value]) => `${key}=${encodeCharacters(`${value}`, /[%\n:,]/g)}`);
  return `::${level} ${named.join(",")}::${encodeCharacters(text, /[%\n]/g)}`;
}

function listDetails({ expected, actual }: Finding): string[] {
  return [expected && `Expected: ${expected}`, actual && `Actual: ${actual}`].flatMap((text) => text || []);
}

function listObjectionsFirst(findings: readonly Finding[]): [Finding[], Finding[]] {
  return [selectObjections(findings), findings.filter(({ severity }) => severity === "warn")];
}

/** Findings name the flags of `audit`, which a pull request cannot pass. */
function suggestLabel({ allowed_by, severity }: Finding, labels: AcceptingLabels): string[] {
  const label = { changes_tests: labels.tests, changes_rules: labels.rules }[allowed_by ?? ""];
  return label && severity !== "warn"
    ? [`On a pull request, a maintainer accepts this with the label "${label}".`]
    : [];
}

export function formatAnnotations({ findings, first_change }: Audit, labels: AcceptingLabels): string[] {
  const shown = listObjectionsFirst(findings).flatMap((group) => group.slice(0, MOST_ANNOTATIONS));
  return shown.map((finding) => {
    const { path, line } = locateFinding(finding, first_change);
    const text = [finding.message, ...suggestLabel(finding, labels), clip(listDetails(finding).join("\n"), 2000)];
    const properties = { file: path, line, title: `countersign: ${finding.rule}` };
    return formatAnnotation(finding.severity === "warn" ? "warning" : "error", text.join("\n").trimEnd(), properties);
  });
}

function formatSection(finding: Finding, labels: AcceptingLabels): string {
  const { severity, rule, path, line, message } = finding;
  const kind = { deny: "Refused", escalate: "For a person", warn: "Warning" }[severity];
  const place = path === undefined ? "" : ` in ${path}${line === undefined ? "" : `:${line}`}`;
  const details = makePrintable(listDetails(finding).join("\n"));
  return [
    `### ${escapeMarkdown(`${kind}: ${rule}${place}`)}`,
    `> ${escapeMarkdown([message, ...suggestLabel(finding, labels)].join(" "), 4000)}`,
    ...(details ? [toCodeBlock(details, "text")] : []),
  ].join("\n\n");
}

function formatRuns({ evidence }: Audit): string[] {
  const rows = evidence
    .slice(0, MOST_RUNS)
    .map(
      ({ kind, command, exit, tree }) =>
        `| ${escapeMarkdown(kind)} | ${escapeMarkdown(command, 200)} | ${exit ?? "stopped"} | ${shortenHash(tree)} |`,
    );
  return rows.length > 0 ? [["| Ran | Command | Exit | Tree |", "| --- | --- | --- | --- |", ...rows].join("\n")] : [];
}

/** `notices` are what the audit said as it worked. */
export function formatStepSummary(audit: Audit, labels: AcceptingLabels, notices: readonly string[]): string {
  let bytes = 0;
  const sections = listObjectionsFirst(audit.findings)
    .flat()
    .map((finding) => formatSection(finding, labels))
    .filter((section) => (bytes += Buffer.byteLength(section)) <= MOST_FINDINGS_BYTES);
  const leftOut = audit.findings.length - sections.length;
  const lines = new Set([...notices, ...(audit.notes ?? []).map((note) => `note: ${note}`)]);
  return `${[
    "## countersign",
    `**${describeAudit(audit)}**`,
    ...sections,
    ...(leftOut > 0 ? [`The step's log has ${formatCount(leftOut, "more finding")}.`] : []),
    ...formatRuns(audit),
    [...lines].map((line) => `- ${escapeMarkdown(line, 1000)}`).join("\n"),
  ].join("\n\n")}\n`;
}
