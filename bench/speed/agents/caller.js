// A scripted agent that makes calls one after another, and leaves the milliseconds that one took in a file.
import { connect } from "../../../examples/demo/agent/protocol.js";

const calls = Number(process.argv[2]);
const { call, write, report } = await connect();
const started = performance.now();
for (let index = 0; index < calls; index++) {
  const action = [
    { tool: "Read", file_path: `src/0/${index % 50}.js` },
    { tool: "Edit", file_path: `src/0/${index % 50}.js` },
    { tool: "Bash", parameters: `grep -rn value${index} src | head -20` },
  ][index % 3];
  if (!(await call(action)).allow) throw new Error(`${action.tool} was denied.`);
}
await write("ms", String((performance.now() - started) / calls));
report();
