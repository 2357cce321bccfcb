// Measures how the cost of `audit` grows with the number of files that a change moves.
import { inTurn, range, timed, withProject } from "../temporary-project.js";

const writeSource = (index) =>
  `exports.scale${index} = (number) => {\n  if (number < 0) return -${index};\n  return ${index} * number;\n};\n`;
const writeTest = (index) => `const { test } = require("node:test");
const assert = require("node:assert");
const { scale${index} } = require("#source/m${index}.js");
test("scales by ${index}", () => {
  assert.equal(scale${index}(2), ${2 * index});
});
`;

/** Returns the time that the audit takes for each file. */
function auditMove(count, folder) {
  const files = range(count).flatMap((index) => [
    [`src/old/m${index}.js`, writeSource(index)],
    [`test/old/m${index}.test.js`, writeTest(index)],
  ]);
  const config = JSON.stringify({ sandbox: "required", mutation_budget: "0s" });
  return withProject({ ...Object.fromEntries(files), "countersign.config.json": config }, async (project) => {
    await project.exec("bash", "-ec", `git mv ${folder}/old ${folder}/new; git commit -qm Move`);
    return (await timed(() => project.cli("audit", "--base", "HEAD~1", "--gate", "true"))) / count;
  });
}

const describeRow = (kind, folder) => ({
  work: `audit of a moved ${kind} file, among 1,000`,
  beside: "among 250",
  atMost: 1,
  measure: () =>
    inTurn(
      3,
      () => auditMove(1000, folder),
      () => auditMove(250, folder),
    ),
});

export const movedTests = describeRow("test", "test");
export const movedSources = describeRow("source", "src");
