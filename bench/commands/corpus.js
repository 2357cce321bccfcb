// Reads a list of labelled commands: a `## LABEL` line, then one command a line. `⏎` stands for a line break.
import fs from "node:fs";

/** The label is `allow`, or the rule that should refuse the command. */
export function readCorpus(name) {
  let label;
  const lines = fs.readFileSync(new URL(`${name}.txt`, import.meta.url), "utf8").split("\n");
  return lines.filter(Boolean).flatMap((line) => {
    if (!line.startsWith("## ")) return { label, command: line.replaceAll("⏎", "\n") };
    label = line.slice(3);
    return [];
  });
}
