// Keeps GitHub and GitLab from acting on text, which they do even in a title, a commit message or code.

/** It has no width, so the text looks the same. */
export const WORD_JOINER = "\u2060";

/** The places at which a mention, a reference that a keyword would close, or an order to skip CI can be split. */
const COMMANDS = [
  /(?<=(?<!\w)@)(?=\w)/,
  /(?<=\b(?:clos|fix|resolv|implement)[a-z]{0,3}:? {1,9}(?:issues? {1,9})?)(?=\S{0,300}[#/-]\d|\[issue:)/,
  /(?<=\[)(?=skip[ _-]|(?:ci|actions)[ _-]skip|no ci)/,
];
const ANY_COMMAND = new RegExp(COMMANDS.map(({ source }) => source).join("|"), "gi");

/** Takes one line of text. */
export function disarmForCodeHost(line: string): string {
  return line.replace(ANY_COMMAND, WORD_JOINER);
}
