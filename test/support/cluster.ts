// Clusters for tests: real servers and real processes, all of which end with the test.
import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import {
  ensureCredentials,
  findFreePorts,
  locateCredentialsFile,
  writeServerConfig,
} from "../../services/cluster/local/servers.js";
import { natsServer } from "./nats-server.js";
import { World, until } from "./world.js";

/** A server that runs the project's nats.conf, with no role started. Its files go under `gitDir`. */
export async function bareServer(gitDir, afterwards = onTestFinished) {
  const servers = await findFreePorts("127.0.0.1", 1);
  const config = writeServerConfig(
    gitDir,
    { listen: "127.0.0.1", tls: {}, servers } as never,
    0,
    ensureCredentials(gitDir),
  );
  const server = execa(await natsServer(), ["--config", config], { reject: false });
  afterwards(async () => {
    server.kill("SIGKILL");
    await server;
  });
  await hears(server, /Server is ready/);
  const { port } = servers[0];
  return {
    port,
    accessOf: (role) => ({ nats: `nats://127.0.0.1:${port}`, credentials: locateCredentialsFile(gitDir, role) }),
  };
}

/** Resolves to the match once a process has printed the pattern on standard error. */
export function hears(child, pattern): Promise<RegExpExecArray> {
  let text = "";
  return new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => pattern.test((text += chunk)) && resolve(pattern.exec(text)));
    child.on("close", () => reject(new Error(`It ended without saying ${pattern}:\n${text}`)));
  });
}

/** Tasks in a chain, each of which must write the file of its name, at the first attempt. */
export const chain = (...ids) =>
  ids.map((id, index) => ({
    id,
    files: [id],
    gate: `test -f ${id}`,
    attempts: 1,
    needs: ids.slice(0, index).slice(-1),
  }));

export class ClusterWorld extends World {
  gitDir = path.join(this.repo, ".git");
  #served = [];

  /**
   * Opens a cluster whose scripted agent writes the task's file. In task b the agent then waits for the signal file
   * "go", and makes one more call.
   */
  static async open(files?) {
    const world = new ClusterWorld(files);
    world.env.NATS_SERVER = await natsServer();
    onTestFinished(async () => {
      for (const child of world.#served) for (const signal of ["SIGCONT", "SIGINT"]) child.kill(signal);
      await Promise.all(world.#served);
      world.wrapper = [];
      if (fs.existsSync(path.join(world.gitDir, "countersign/cluster/cluster.json")))
        await world.cli("cluster", "down");
    });
    return world.agent(async ({ brief: { phase, task }, propose, write, bash, report, fs, sleep }) => {
      if (phase === "propose") return propose(task.id);
      await write(task.id, fs.existsSync(task.id) ? "resumed" : "fresh");
      if (task.id === "b") {
        fs.writeFileSync(`${process.env.OUT}/at-work`, "");
        while (!fs.existsSync(`${process.env.OUT}/go`)) await sleep(25);
        await bash(task.gate);
      }
      report();
    });
  }

  async up(...flags) {
    const cluster = await this.json("cluster", "up", ...flags);
    expect(cluster).toMatchObject({ exit: 0 });
    return cluster;
  }

  /** The processes of a role that `cluster up` started. */
  async members(role) {
    return (await this.json("cluster", "status")).processes.filter((one) => one.role === role);
  }

  /** Starts a role by hand. Resolves once it has joined, to its process and its name. */
  async serve(role, url, ...flags) {
    const child = this.cli(
      "serve",
      role,
      "--nats",
      url,
      "--credentials",
      locateCredentialsFile(this.gitDir, role),
      ...flags,
    );
    this.#served.push(child);
    const [, name] = await hears(child, /(\S+) (takes jobs|stands for leader)/);
    return { child, name };
  }

  sign(name) {
    fs.writeFileSync(path.join(this.out, name), "");
  }

  signed(name) {
    return until(() => fs.existsSync(path.join(this.out, name)), `the sign ${name}`);
  }

  /** Submits the chain of tasks a, b and c, and resolves when b's agent is working. */
  async midway() {
    const client = this.plan(chain("a", "b", "c")).cli("run", "plan.yaml", "--id", "r1", "--cluster");
    await Promise.race([this.signed("at-work"), client.then(({ stderr }) => Promise.reject(new Error(stderr)))]);
    return { client };
  }

  /** How often an agent was started to do a task. */
  starts(task) {
    return this.briefs().filter((brief) => brief.task.id === task && brief.phase === "execute").length;
  }

  /** Lets b's agent go on. Every task must then land exactly once, and `verify` must agree. */
  async finish(client) {
    this.sign("go");
    expect(await client).toMatchObject({ exitCode: 0 });
    expect(this.subjects()).toEqual(["a", "b", "c"]);
    expect(this.events("task.landed")).toHaveLength(3);
    expect(await this.cli("verify")).toMatchObject({ exitCode: 0 });
  }
}
