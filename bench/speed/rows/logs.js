// Measures commands on long plans and long logs.
import { longRun } from "../long-run.js";
import { inTurn, timed, withProject } from "../temporary-project.js";

const READ_PARSE_HASH = `
const { createHash } = require("node:crypto");
for (const line of require("node:fs").readFileSync(process.argv[1], "utf8").split("\\n").slice(0, -1)) {
  JSON.parse(line);
  createHash("sha256").update(line).digest("hex");
}`;

export const replay = {
  work: "replay of 30,000 events",
  beside: "reading, parsing and hashing them",
  atMost: 3,
  measure: () =>
    withProject(1, async (project) => {
      const { events } = await longRun(project, 1000, 23);
      const ours = () => timed(() => project.cli("replay", "--log", project.log, "--json"));
      const times = await inTurn(7, ours, () => timed(() => project.node("-e", READ_PARSE_HASH, project.log)));
      return { ...times, note: `${events} events` };
    }),
};

const PRINT_MEMORY = `data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;

export const status = {
  work: "status of 1,000,000 events",
  beside: "node -e 0",
  atMost: 4,
  measure: () =>
    withProject(1, async (project) => {
      const { events } = await longRun(project, 1000, 993);
      const megabytes = async () => {
        const { stderr } = await project.node("--import", PRINT_MEMORY, project.executable, "status");
        return Math.round(Number(stderr.split("\n").at(-1)) / 1024);
      };
      let coldSize;
      const cold = await timed(async () => (coldSize = await megabytes()));
      const times = await inTurn(
        11,
        () => timed(() => project.cli("status")),
        () => timed(() => project.node("-e", "0")),
      );
      const size = await megabytes();
      const note = `${events} events, ${size} MB; with no snapshot ${(cold / 1000).toFixed(1)} s, ${coldSize} MB`;
      return { ...times, note, failed: Math.max(size, coldSize) >= 300 };
    }),
};

async function timePerEvent(tasks) {
  const { ms, events } = await withProject(1, (project) => longRun(project, tasks, 1));
  return ms / events;
}

export const plan = {
  work: "an event, in a plan of 10,000 tasks",
  beside: "of 1,000",
  atMost: 1.2,
  measure: () =>
    inTurn(
      3,
      () => timePerEvent(10_000),
      () => timePerEvent(1000),
    ),
};
