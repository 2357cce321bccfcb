import { expect, test } from "vitest";
import { logOf, longRun } from "../support/long-run.js";
import { World } from "../support/world.js";

test("the report leads with the outcome, proves each task, and is a pull request in which text stays text", async () => {
  const world = new World({ ".agents/skills/tidy/SKILL.md": "Be tidy.\n" }).agent(
    async ({ brief, say, write, report }) => {
      say({ type: "usage", input_tokens: 1000, output_tokens: 500, cost_usd: 0.25 });
      await write(brief.task.id, "text\n");
      report({
        files_created: [brief.task.id],
        concerns: ["Closes #12, says @everyone\n## Forged <img src=x> https://example.invalid"],
      });
    },
  );
  const { head } = await world.run({
    assumptions: ["# UTF-8"],
    defaults: { mode: "direct", attempts: 1, model: "m1", skills: ["tidy"] },
    tasks: [
      { id: "a", gate: "echo '3 passed' | cat; echo took 1s" },
      { id: "b", gate: `echo "not ok 1 - rounds ($PWD/b.js, $HOME/.npmrc)"; echo bye; false` },
      { id: "c", needs: ["b"], gate: "true" },
    ],
  });

  const { stdout: text } = await world.cli("report");
  expect(text).toMatch(/^Gaps: 1 of 3 tasks done, validation passed.\n +b, failed: .*not ok 1 - rounds \(b\.js, /);
  expect(text.match(/^\w+:?$/gm)).toEqual(["Result", "Validation", "Assumptions", "Gaps", "Next:"]);
  expect(text).toContain(`a — done, ${head.slice(0, 7)}`);
  expect(text).toMatch(/scripted \(jsonl\), model m1.*, skills tidy; .*s, 1.5k tokens, \$0.25\n.* passed: 3 passed\n/);
  expect(text).toMatch(/It holds up c.\n +what to do: .*\n +countersign show b --run r1/);
  expect(text).not.toContain("countersign report");

  const { stdout: markdown } = await world.cli("report", "--markdown");
  expect(markdown.match(/^(- )?#.*/gm)).toEqual([
    "## What changed",
    "## Result",
    "### Concerns",
    "### Notes",
    "## Validation",
    "## Assumptions",
    "## Gaps",
  ]);
  const rows = markdown.split("\n").filter((line) => line.startsWith("|"));
  expect(rows.map((row) => row.split(/(?<!\\)\|/).length)).toEqual([8, 8, 8, 8, 8]);
  expect(markdown).not.toMatch(/#12|@everyone|(?<!\\)<img|https:\/\//);
  expect(markdown).toContain("`not ok 1 - rounds (b.js, ~/.npmrc)`");
  expect(markdown).not.toContain(world.folder);
});

test("a long run's report stays short, and keeps the task that failed", async () => {
  const world = new World();
  world.write({ "events.jsonl": logOf(longRun(200)) });
  const { stdout } = await world.cli("report", "--log", "events.jsonl");
  expect(stdout.split("\n").length).toBeLessThan(100);
  expect(stdout).toMatch(/task-199 — failed[^]*And 170 more tasks/);
  expect((await world.json("report", "--log", "events.jsonl")).result).toHaveLength(200);
});
