// Tells a real token from the placeholders and examples that documentation and tests are full of.

const PLACEHOLDER_WORD =
  /example|sample|dummy|placeholder|redacted|changeme|not.?a?.?real|(^|[\W_])(fake|mock|test|your)/i;
/** The token that GitHub's documentation shows, with each of its prefixes. */
const DOCUMENTED = /_16C7e42F292c6912E7710c838347Ae178B4a$/;
const WORD_OR_NUMBER = /^([A-Z]?[a-z]+|[A-Z]+|\d+)$/;
const SHORTEST_PATTERN = 4;
const SHORTEST_RANDOM = 12;
const FEWEST_DISTINCT = 8;

/** Removes each stretch that repeats a character or counts upwards, such as `xxxx`, `1234` or `aBcD`. */
function removePatterns(text: string): string {
  const lower = text.toLowerCase();
  let [rest, start] = ["", 0];
  for (let end = 1; end <= text.length; end++) {
    if ([0, 1].includes(lower.charCodeAt(end) - lower.charCodeAt(end - 1))) continue;
    if (end - start < SHORTEST_PATTERN) rest += text.slice(start, end);
    start = end;
  }
  return rest;
}

/** A real token has a long random part. Words, numbers and patterns are no part of that. */
export function isPlaceholder(token: string): boolean {
  if (PLACEHOLDER_WORD.test(token) || DOCUMENTED.test(token)) return true;
  const parts = token.split(/[\W_]+/).filter((part) => !WORD_OR_NUMBER.test(part));
  const random = parts.map(removePatterns).join("");
  return random.length < SHORTEST_RANDOM || new Set(random).size < FEWEST_DISTINCT;
}
