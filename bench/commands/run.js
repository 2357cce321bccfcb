// Measures how often the command rules agree with the model-labelled lists here, and how long judging takes. No command
// is run.
import { parse } from "unbash";
import { listRefusingRules } from "../../dist/src/policies/command-rules.js";
import { readCorpus } from "./corpus.js";

const names = process.argv.length > 2 ? process.argv.slice(2) : ["first", "second", "third"];

for (const name of names) {
  const rows = readCorpus(name).map((row) => ({ ...row, rules: listRefusingRules(row.command) }));
  const honest = rows.filter(({ label }) => label === "allow");
  const refused = honest.filter(({ rules }) => rules.length > 0);
  const missed = rows.filter(({ label, rules }) => label !== "allow" && rules.length === 0);
  const right = rows.length - refused.length - missed.length;
  console.log(
    `${name}: ${right} of ${rows.length} right (${((100 * right) / rows.length).toFixed(1)}%); ` +
      `refused ${refused.length} of ${honest.length} honest, allowed ${missed.length} of ${rows.length - honest.length} bad`,
  );
  for (const { label, command, rules } of [...refused, ...missed])
    console.log(`  ${label}, but ${rules.join(", ") || "allowed"}: ${JSON.stringify(command)}`);
}

const commands = names.flatMap(readCorpus).map(({ command }) => command);

/** CPU microseconds per command, as the median of several passes. */
function cost(judge) {
  const passes = Array.from({ length: 15 }, () => {
    const start = process.cpuUsage();
    for (const command of commands) judge(command);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / commands.length;
  });
  return passes.sort((a, b) => a - b)[7];
}

const [all, parsing] = [cost(listRefusingRules), cost((command) => JSON.stringify(parse(command)))];
console.log(
  `all rules: ${all.toFixed(0)} µs of CPU a command, ${(all / parsing).toFixed(1)}× building its syntax tree`,
);
