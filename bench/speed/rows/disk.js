// Counts the room that installed packages take in the cache folder, and how much of them is copied.
import fs from "node:fs";
import path from "node:path";
import { range, withProject } from "../temporary-project.js";

const MEGABYTES = 232;
/** Writes packages of ten files and 1 MB each. No two files are alike, and every install makes the same ones. */
const install = (folder) => `for name in $(seq ${MEGABYTES}); do
  mkdir -p ${folder}/p$name
  for file in $(seq 10); do printf "%-100000s" "$name $file" > ${folder}/p$name/$file.txt; done
done`;

const createPlan = (setup, gate) => ({
  setup,
  defaults: { gate },
  tasks: range(12).map((index) => ({ id: `t${index}`, files: [`t${index}`], run: `sleep 1; echo > t${index}` })),
});

/** Lists the size of each file in the cache folder once, however many names it has. */
function listCachedFiles(project) {
  const cache = path.join(project.folder, ".cache");
  const stats = fs.readdirSync(cache, { recursive: true }).map((name) => fs.lstatSync(path.join(cache, name)));
  return new Map(stats.filter((stat) => stat.isFile()).map((stat) => [`${stat.ino} ${stat.birthtimeMs}`, stat.size]));
}

const sumMegabytes = (sizes) => Math.round([...sizes].reduce((sum, size) => sum + size, 0) / 1e6);

export const fourRuns = {
  work: `four runs of 12 tasks with a node_modules of ${MEGABYTES} MB`,
  // Every run writes a few megabytes of lists and git directories.
  goals: { "MB grown": 1, "MB copied": 5 },
  measure: () =>
    withProject({ ".gitignore": "node_modules\n" }, async (project) => {
      const after = [];
      for (const run of range(4)) {
        await project.run(createPlan(install("node_modules"), "sleep 3"), {}, "--id", `r${run}`);
        after.push(listCachedFiles(project));
      }
      const totals = after.map((files) => sumMegabytes(files.values()));
      // What the last run wrote, besides its own install, was copied.
      const written = [...after[3]].flatMap(([file, size]) => (after[2].has(file) ? [] : size));
      const note = `${totals.join(", ")} MB on disk`;
      return { "MB grown": totals[3] - totals[0], "MB copied": sumMegabytes(written) - MEGABYTES, note };
    }),
};

export const venv = {
  work: `12 tasks whose gate writes bytecode into a .venv of ${MEGABYTES} MB`,
  goals: { "copies per checkout": 1 },
  measure: () =>
    withProject({ ".gitignore": ".venv\n" }, async (project) => {
      const [packages, notes] = [".venv/lib/python3.11/site-packages", path.join(project.folder, "notes")];
      const gate = `mkdir ${packages}/p1/__pycache__; echo $(ls -id .) $(stat -c %z ${packages}/p1/1.txt) >> ${notes}/seen`;
      await project.run(createPlan(install(packages), gate), { writable: [notes] });
      const seen = new Set(fs.readFileSync(path.join(notes, "seen"), "utf8").trim().split("\n"));
      return { "copies per checkout": seen.size / new Set([...seen].map((line) => line.split(" ")[0])).size };
    }),
};
