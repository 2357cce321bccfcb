// A SCRIPTED agent for the guide to a night's run: it plays fixed moves, some wrong on purpose. No model is involved.
import { connect } from "../demo/agent/protocol.js";

const agent = await connect();
const { phase, task, notes } = agent.brief;
const order = notes.some((note) => note.includes("day first")) ? "$3-$2-$1" : "$3-$1-$2";
const body = {
  words: `text.toLowerCase().split(" ")`,
  dates: `text.replace(/(..).(..).(....)/, "${order}")`,
  prices: "Math.floor(text * 100)",
  shops: "SHOPS.find((shop) => text.includes(shop))",
}[task.id];
const imports = task.id === "shops" ? `import { SHOPS } from "./names.js";\n\n` : "";
const files = { [`src/${task.id}.js`]: `${imports}export const read = (text) => ${body};\n` };
if (task.files.includes("src/names.js")) files["src/names.js"] = `export const SHOPS = ["Corner Shop"];\n`;

if (phase === "propose") {
  agent.propose(...Object.keys(files));
} else if (task.id === "shops" && !files["src/names.js"]) {
  const amendment = { reason: "The list of shops is in src/names.js, and it is empty.", files: ["src/names.js"] };
  agent.report({ status: "BLOCKED", summary: amendment.reason, amendment });
} else {
  for (const [file, text] of Object.entries(files)) await agent.write(file, text);
  agent.report({ files_modified: Object.keys(files) });
}
