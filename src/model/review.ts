// What a reviewer says, and the findings that it makes. A review can object or warn; it approves nothing.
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
  const judged = new Set(items.map(({ item }) => item)).size;
  const wanted = new Set(criteria).size;
  if (judged >= wanted || items.some(({ verdict }) => verdict === "fail")) return undefined;
  return `${formatCount(judged, "item")}, where the acceptance criteria need ${wanted}`;
}
