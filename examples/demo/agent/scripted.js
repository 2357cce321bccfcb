// A SCRIPTED agent for the demo: it plays fixed moves, two of them wrong on purpose. No model is involved.
import { connect } from "./protocol.js";

const agent = await connect();
const { phase, task, attempt, round } = agent.brief;

const testOf = (name, ...assertions) => `import assert from "node:assert/strict";
import test from "node:test";
import { ${name} } from "../src/${name}.js";

test("${name}", () => {
${assertions.map((assertion) => `  assert.equal(${assertion});`).join("\n")}
});
`;

// The first attempt at truncate forgets that the ellipsis takes a place.
const kept = attempt === 1 ? "length" : "length - 1";
const { source, test } = {
  slug: {
    source: `import { words } from "./words.js";\n\nexport const slug = (text) => words(text).join("-").toLowerCase();\n`,
    test: testOf("slug", `slug("Hello, World"), "hello-world"`),
  },
  truncate: {
    source: `export const truncate = (text, length) => (text.length > length ? text.slice(0, ${kept}) + "…" : text);\n`,
    test: testOf("truncate", `truncate("abc", 3), "abc"`, `truncate("abcdef", 4), "abc…"`),
  },
  teaser: {
    source: `import { slug } from "./slug.js";
import { truncate } from "./truncate.js";

export const teaser = (title) => \`\${truncate(title, 8)} /\${slug(title)}\`;
`,
    test: testOf("teaser", `teaser("Hello, World"), "Hello, … /hello-world"`),
  },
}[task.id];
const files = { [`src/${task.id}.js`]: source, [`test/${task.id}.test.js`]: test };

if (phase === "propose") {
  // The first proposal for slug also edits a file that the task does not own.
  const stray = task.id === "slug" && round === 1 ? [{ tool: "Edit", file_path: "src/words.js" }] : [];
  agent.propose(...Object.keys(files), ...stray);
} else {
  for (const [file, text] of Object.entries(files)) await agent.write(file, text);
  // That first attempt also claims a pass without running the gate.
  const output = task.id === "truncate" && attempt === 1 ? "all tests pass" : (await agent.bash(task.gate)).output;
  agent.report({
    summary: `Added ${task.id}.`,
    files_created: Object.keys(files),
    validation: { command: task.gate, output },
  });
}
