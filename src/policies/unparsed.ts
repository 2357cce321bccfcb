import { defineLineRule } from "./commands/rule.js";

/** Refuses a line that cannot be parsed, because no other rule could check it. */
export const unparsed = defineLineRule(
  {
    name: "unparsed",
    advice: "Simplify it: write out each program's name, and split it into shorter commands.",
    expected: "a line of Bash that can be read without running it",
  },
  ({ error }) => error && `This command cannot be parsed: ${error}.`,
);
