// What a reviewer says, and the findings that it makes. A review can object, warn, or answer a question
// that the auditor leaves open. It lifts no refusal.
import * as z from "zod";
import { LIMITS } from "../base/limits.js";
import { clip, formatCount } from "../base/text/clip.js";
import { type Finding, deny, warn } from "./findings.js";

export const subjectSchema = z.enum(["proposal", "result"]);
export type Subject = z.infer<typeof subjectSchema>;

export const reviewItemSchema = z.object({
  item: z.string(),
  verdict: z.enum(["pass", "fail", "unclear"]),
  evidence: z.string().default(""),
  fix: z.string().default(""),
});
export type ReviewItem = z.infer<typeof reviewItemSchema>;

export const reviewSchema = z.object({ items: z.array(reviewItemSchema).max(LIMITS.findingsPerVerdict) });

/** Every review of a result has this question. As for any item, `pass` is the answer that lets the change land. */
export const FITTED_QUESTION = "Is the source right in general, and not fitted to the tests?";

/** Shortens a review item so that it fits in an event. */
export function limitReviewItem({ item, verdict, evidence, fix }: ReviewItem): ReviewItem {
  const excerpt = (text: string): string => clip(text, LIMITS.excerptChars);
  return { item: excerpt(item), verdict, evidence: excerpt(evidence), fix: excerpt(fix) };
}

export function listReviewFindings(items: readonly ReviewItem[]): Finding[] {
  return items.flatMap(({ item, verdict, evidence, fix }) => {
    const details = { expected: item, actual: evidence || "no evidence" };
    if (verdict === "fail") return deny("review", `The reviewer failed "${item}".${fix && ` Fix: ${fix}`}`, details);
    if (verdict === "unclear") return warn("review", `The reviewer could not tell: "${item}".`, details);
    return evidence.trim() ? [] : warn("review", `The reviewer passed "${item}" without evidence.`, details);
  });
}

/**
 * Says why a review of a result is incomplete, if it is. Models reword criteria, so the criteria are counted and not
 * matched.
 */
export function explainIncompleteReview(items: readonly ReviewItem[], criteria: readonly string[]): string | undefined {
  const judged = new Set(items.filter((item) => !answers(item, FITTED_QUESTION)).map(({ item }) => item)).size;
  const wanted = new Set(criteria).size;
  if (judged >= wanted || items.some(({ verdict }) => verdict === "fail")) return undefined;
  return `${formatCount(judged, "item")}, where the acceptance criteria need ${wanted}`;
}

/** Whether an item has a question's name. A model may copy a text with other spaces, capitals or quotes. */
function answers({ item }: ReviewItem, question: string): boolean {
  const simplify = (text: string): string => text.replace(/[\s"'`“”‘’]+/g, "").toLowerCase();
  return simplify(item) === simplify(question);
}

export function getOpenQuestion({ severity, question }: Finding): string | undefined {
  return severity === "escalate" && question !== undefined ? clip(question, LIMITS.questionChars) : undefined;
}

/** Turns a question into a warning if the reviewer passed it, and into a refusal if it failed it. Any other stays. */
export function applyAnswers(findings: readonly Finding[], items: readonly ReviewItem[] = []): Finding[] {
  return findings.flatMap((finding): Finding[] => {
    const question = getOpenQuestion(finding);
    const given = question === undefined ? [] : items.filter((item) => answers(item, question));
    const failed = given.filter(({ verdict }) => verdict === "fail");
    if (failed.length > 0) return [{ ...finding, severity: "deny" }, ...listReviewFindings(failed)];
    if (given.length === 0 || given.some(({ verdict }) => verdict !== "pass")) return [finding];
    return [{ ...finding, severity: "warn", message: `Allowed by the reviewer: ${finding.message}` }];
  });
}
