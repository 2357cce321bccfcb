// The package as a user installs it, outside this checkout. It needs the npm registry.
import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ROOT } from "../support/programs.js";
import { World, writeFiles } from "../support/world.js";

test(
  "packed from a git URL and installed, it runs a plan, and its library has types",
  { timeout: 600_000 },
  async () => {
    const world = new World();
    const source = path.join(world.folder, "source");
    const { stdout: listed } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
      cwd: ROOT,
    });
    for (const file of listed.split("\0").filter((name) => name && fs.existsSync(path.join(ROOT, name)))) {
      fs.cpSync(path.join(ROOT, file), path.join(source, file));
    }
    for (const step of ["init -q", "add .", "commit -qm Source"]) world.git("-C", source, ...step.split(" "));

    const app = path.join(world.folder, "app");
    writeFiles(app, {
      "package.json": '{ "type": "module" }',
      "policy.ts": `import { definePolicy } from "countersign";
export default definePolicy({ name: "p", result: ({ changes }) => changes.map(({ path }) => ({ message: path })) });
// @ts-expect-error A policy needs a name.
definePolicy({});`,
      "use.ts": `import { type CallError, type Event, type PlanObject, audit, replay, run } from "countersign";
export async function use(cwd: string): Promise<unknown[]> {
  const plan = { defaults: { model: "any" }, tasks: [{ id: "b", run: "echo b >b", gate: "cat b" }] } as const satisfies PlanObject;
  const commits: string[] = [];
  const onEvent = (event: Event) => event.type === "task.landed" && commits.push(event.data.commit);
  const state = await run({ cwd, plan, onEvent });
  const history = await audit({ cwd, each: true, base: "main", head: state.branch, gate: "cat b" });
  const { steps } = await replay({ log: state.log, step: true });
  // @ts-expect-error There is no such field.
  const exitCode = await audit({ cwd, bsae: "main" }).catch((error: CallError) => error.exitCode);
  return [history.commits[0]?.commit === commits[0], steps?.[0]?.type, exitCode];
}`,
    });
    const inApp = execa({ cwd: app });
    await inApp`npm pack ${`git+file://${source}`}`;
    await inApp`npm install --no-audit --no-fund ./${fs.readdirSync(app).find((name) => name.endsWith(".tgz"))}`;
    await inApp`${path.join(ROOT, "node_modules/.bin/tsc")} --strict --module nodenext policy.ts use.ts`;
    const { stdout } =
      await inApp`node --input-type=module -e ${'console.log((await import("./policy.js")).default.name)'}`;
    expect(stdout).toBe("p");

    world.plan([{ id: "a", run: "echo hello >a", gate: "cat a" }]);
    const installed = path.join(app, "node_modules/.bin/countersign");
    await execa(installed, ["run", "plan.yaml", "--id", "r1"], { cwd: world.repo, env: world.env, extendEnv: false });
    expect(world.landed("a")).toBe("hello");

    const script = 'console.log(JSON.stringify(await (await import("./use.js")).use(process.argv[1])))';
    const used = await inApp({ env: world.env, extendEnv: false })`node --input-type=module -e ${script} ${world.repo}`;
    expect(JSON.parse(used.stdout)).toEqual([true, "run.started", 2]);
  },
);
