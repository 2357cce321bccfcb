// Counts how often a run starts the user's gate and setup. Each start is counted, even one that is then stopped.
import fs from "node:fs";
import path from "node:path";
import { range, withProject } from "../temporary-project.js";

const TESTS = 12;
const writeTest = (index, root = "..") => `const { test } = require("node:test");
const assert = require("node:assert");
test("doubles ${index}", () => assert.equal(require("${root}/lib/double.js")(${index}), ${2 * index}));
`;
const FILES = {
  ".gitignore": "node_modules\nplan.json\ncountersign.config.json\n",
  "package.json": '{ "name": "counted" }\n',
  "lib/double.js": "module.exports = (number) => 2 * number;\n",
  "test/load.test.js": `require("node:test").test("every module loads", () => {
  for (const name of require("node:fs").readdirSync("lib")) require("../lib/" + name);
});
`,
};
const addModule = (index) => ({
  id: `t${index}`,
  files: [`lib/t${index}.js`],
  run: `echo 'exports.number = ${index};' > lib/t${index}.js`,
});

/** Runs the tasks, and returns how often the gate and the setup started. Commands may write to `$NOTES`. */
function countStarts({ tasks = range(12).map(addModule), files = {}, gate = "node --test", cluster }) {
  return withProject({ ...FILES, ...files }, async (project) => {
    const notes = path.join(project.folder, "notes");
    const withNotes = (command) => `NOTES=${notes}; ${command}`;
    const plan = {
      setup: withNotes("echo >> $NOTES/setups; sleep 1; mkdir -p node_modules/a; cp package.json node_modules/a"),
      defaults: { gate: withNotes(`echo >> $NOTES/gates; sleep 1; ${gate}`) },
      tasks: tasks.map((task) => ({ ...task, run: withNotes(task.run) })),
    };
    const config = { writable: [notes], concurrency: 4 };
    await (cluster ? project.runInCluster(cluster, plan, config) : project.run(plan, config));
    const count = (name) => fs.readFileSync(path.join(notes, name), "utf8").length;
    return { gates: count("gates"), setups: count("setups") };
  });
}

export const allPass = {
  work: "12 tasks that all pass",
  goals: { gates: 13, setups: 1 },
  measure: () => countStarts({}),
};

export const skippedTest = {
  work: "the same, with a test that is always skipped",
  goals: { gates: 13 },
  measure: () =>
    countStarts({ files: { "test/skip.test.js": 'require("node:test").test("on Windows", { skip: true });\n' } }),
};

function failOnce(index) {
  const task = addModule(index);
  return { ...task, run: `${task.run}; if mkdir $NOTES/${task.id}; then echo 'unknown();' >> ${task.files[0]}; fi` };
}

export const threeFail = {
  work: "12 tasks, of which three fail once",
  goals: { gates: 22 },
  measure: () => countStarts({ tasks: range(12).map((index) => (index % 4 === 1 ? failOnce : addModule)(index)) }),
};

const addDependency = (index) => ({
  id: `t${index}`,
  files: ["package.json"],
  run: `echo '{ "name": "counted", "dependencies": { "a": "${index}" } }' > package.json`,
});

export const dependencies = {
  work: "12 tasks that each change package.json",
  goals: { gates: 13, setups: 13 },
  measure: () => countStarts({ tasks: range(12).map(addDependency) }),
};

export const threeExecutors = {
  work: "12 tasks on three executors of one machine",
  goals: { gates: 13, setups: 1 },
  measure: () => countStarts({ cluster: ["--executors", "3"] }),
};

export const renamedTests = {
  work: `a task that renames ${TESTS} test files, in the worst of six ways`,
  goals: { gates: 5 },
  async measure() {
    const files = Object.fromEntries(range(TESTS).map((index) => [`test/n${index}.test.js`, writeTest(index)]));
    const renames = [
      "for file in test/n*; do mv $file ${file/test\\/n/test/double-}; done",
      "mkdir test/unit; for file in test/n*; do sed 's,\\.\\./,../../,' $file > test/unit/${file#*/}; rm $file; done",
    ];
    renames.push(`${renames[0]}; echo 'module.exports = (number) => number + number;' > lib/double.js`);
    const counts = [];
    // The second gate does not name its tests.
    for (const gate of [
      "node --test",
      "for file in $(find test -type f); do env -i $(which node) $file >/dev/null; done",
    ]) {
      for (const run of renames)
        counts.push((await countStarts({ files, gate, tasks: [{ id: "rename", run }] })).gates);
    }
    return { gates: Math.max(...counts), note: counts.join(", ") };
  },
};
