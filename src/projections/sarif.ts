// An audit as SARIF 2.1.0, which code hosts show on a pull request's lines.
import { computeSha256 } from "../base/hash.js";
import { makePrintable } from "../base/text/escape.js";
import type { Finding } from "../model/findings.js";
import { type Audit, locateFinding } from "./audit.js";

/** In a SARIF message, square brackets make links and braces make placeholders. */
function escapeMessage(text: string): string {
  return makePrintable(text)
    .replace(/[\\[\]]/g, "\\$&")
    .replace(/[{}]/g, "$&$&");
}

export function buildSarif({ findings, first_change, status, base, head, merge_base }: Audit, version: string): object {
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const buildResult = (finding: Finding): object => {
    const { rule, severity, message, expected, actual } = finding;
    const text = [message, expected && `Expected: ${expected}`, actual && `Actual: ${actual}`]
      .filter(Boolean)
      .join("\n");
    const { path, line } = locateFinding(finding, first_change);
    // A policy may name any text, and half a surrogate pair has no encoding.
    const uri = path
      .replace(/\p{Surrogate}/gu, "\ufffd")
      .split("/")
      .map(encodeURIComponent)
      .join("/");
    const region = { startLine: line };
    return {
      ruleId: rule,
      ruleIndex: rules.indexOf(rule),
      level: severity === "warn" ? "warning" : "error",
      message: { text: escapeMessage(text) },
      locations: [{ physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } }],
      partialFingerprints: { "finding/v1": computeSha256(`${rule}\0${finding.path}\0${message}`) },
    };
  };
  const driver = {
    name: "countersign",
    version,
    rules: rules.map((id) => ({ id, shortDescription: { text: escapeMessage(id) } })),
  };
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, results: findings.map(buildResult), properties: { status, base, head, merge_base } }],
  };
}
