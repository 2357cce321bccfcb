import { lineRule } from "./commands/rule.js";

/** No command rule can vouch for a line that it cannot read. */
export const unparsed = lineRule(
  "unparsed",
  "a line of Bash that can be read without running it",
  ({ error }) =>
    error &&
    `This command cannot be parsed: ${error}. Simplify it: write out each program's name, and split it into shorter commands.`,
);
