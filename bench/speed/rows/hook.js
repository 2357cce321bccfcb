// What the hook adds to a turn of an agent that a person drives, in a repository of 5,000 files.
import { inTurn, timed, withProject } from "../temporary-project.js";

const FILES = 5000;

/** Sends one event of Claude Code's, and returns the answer. */
async function send(project, hook_event_name) {
  const running = project.execWithInput(
    JSON.stringify({ session_id: "s", cwd: project.repo, hook_event_name, prompt: "Go on." }),
    process.execPath,
    ...[project.executable, "hook", "claude"],
  );
  return JSON.parse((await running).stdout);
}

/** A turn that changes nothing calls the hook twice, and `event` says which call is timed. */
const measureQuiet = (event) => () =>
  withProject(FILES, async (project) => {
    const takeTurn = async () => {
      const times = {};
      for (const name of ["UserPromptSubmit", "Stop"]) {
        times[name] = await timed(async () => {
          const { systemMessage } = await send(project, name);
          if (systemMessage) throw new Error(systemMessage);
        });
      }
      return times[event];
    };
    await project.exec("git", "status");
    return inTurn(21, takeTurn, () => timed(() => project.node("-e", "0")));
  });

export const prompt = {
  work: "the hook at a prompt",
  beside: "node -e 0",
  atMost: 4,
  measure: measureQuiet("UserPromptSubmit"),
};

export const quietTurn = {
  work: "the hook at the stop of a turn that changed nothing",
  beside: "node -e 0",
  atMost: 4,
  measure: measureQuiet("Stop"),
};

export const changedTurn = {
  work: "the hook at the stop of a turn that changed one source file, with setup cached",
  beside: "its gate's runs and a second",
  atMost: 1,
  measure: () =>
    withProject(FILES, async (project) => {
      const config = { setup: "mkdir -p deps; echo > deps/a", defaults: { gate: "sleep 1" } };
      project.write(".gitignore", "deps\n");
      project.write(
        "countersign.config.json",
        JSON.stringify({ ...config, sandbox: "required", mutation_budget: "0s" }),
      );
      let turn = 0;
      const takeTurn = async () => {
        await send(project, "UserPromptSubmit");
        project.write("src/0/0.js", `export const value = ${++turn};\n`);
        return timed(async () => {
          const { systemMessage } = await send(project, "Stop");
          if (!systemMessage.includes("approved")) throw new Error(systemMessage);
        });
      };
      const sumGateRuns = async () => {
        const lines = (await project.cli("log", "--json")).stdout.split("\n");
        const { data } = lines.map((line) => JSON.parse(line)).findLast(({ type }) => type === "report.validated");
        return data.evidence.reduce((sum, { ms }) => sum + ms, 1000);
      };
      await takeTurn();
      return inTurn(7, takeTurn, sumGateRuns);
    }),
};
