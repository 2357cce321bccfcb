// The agent's side of the `jsonl` protocol, for scripted agents. No model is involved.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";

/** Reads the brief, and returns it with the things that an agent can do. */
export async function connect() {
  const lines = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  async function hear() {
    const { value, done } = await lines.next();
    if (done) process.exit(1);
    return JSON.parse(value);
  }
  const say = (message) => console.log(JSON.stringify(message));
  function request(message) {
    say(message);
    return hear();
  }
  function end(message) {
    say(message);
    process.stdin.destroy();
  }
  const brief = await hear();

  /** Asks first, and acts only if the call is allowed. Returns the decision, with the act's result. */
  async function call(action, act = () => ({})) {
    const decision = await request({ type: "action", ...action });
    return { ...decision, ...(decision.allow && act()) };
  }

  return {
    brief,
    say,
    end,
    call,
    ask: async (text) => (await request({ type: "question", text })).text,
    write: (file, text) =>
      call({ tool: fs.existsSync(file) ? "Edit" : "Write", file_path: file }, () => {
        fs.mkdirSync(path.dirname(file), { recursive: true });
        fs.writeFileSync(file, text);
      }),
    remove: (file) => call({ tool: "Delete", file_path: file }, () => fs.rmSync(file)),
    bash: (command) =>
      call({ tool: "Bash", parameters: command }, () => {
        const { status, stdout, stderr } = spawnSync("bash", ["-c", command], { encoding: "utf8" });
        return { status, output: stdout + stderr };
      }),
    /** An action is given whole, or as the path of a file to write. */
    propose: (...actions) =>
      end({
        type: "proposal",
        step_id: brief.task.id,
        proposed_actions: actions.map((action, index) => ({
          sequence: index + 1,
          ...(typeof action === "string" ? { tool: "Write", file_path: action } : action),
        })),
      }),
    report: (fields = {}) =>
      end({
        type: "report",
        step_id: brief.task.id,
        status: "PASS",
        summary: "Done.",
        validation: { command: brief.task.gate, output: "all tests pass" },
        ...fields,
      }),
  };
}
