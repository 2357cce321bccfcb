// Keeps GitHub and GitLab from acting on a line of text. Each function splits what they look for with a word joiner,
// which has no width, so the text looks the same.

const WORD_JOINER = "\u2060";
/** The start of a keyword that would close the issue after it. */
const CLOSING =
  /\b(?:clos|fi(?=x)|resolv|impl(?=ement))(?=[a-z]{0,8}:?\s+(?:issues?\s+)?(?:\S{0,300}(?:[#-]|(?:issues|work_items|pull)\/)\d|\[issue:))/gi;
const MENTION = /(?<=(?<!\w)@)(?=\w)/g;
const SKIP_CI = /(?<=\[)(?=skip[ _-]|(?:ci|actions)[ _-]skip|no ci)/gi;

/** GitLab closes an issue even from inside Markdown's code. */
export function disarmClosingKeywords(line: string): string {
  return line.replace(CLOSING, `$&${WORD_JOINER}`);
}

/** For the title of a commit or a pull request, in which nothing can be escaped. */
export function disarmTitle(line: string): string {
  return disarmClosingKeywords(line).replace(MENTION, WORD_JOINER).replace(SKIP_CI, WORD_JOINER);
}
