// Calls operations in a process that has a World's environment, but whose own folder is outside the repository.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { execaNode } from "execa";
import { expect } from "vitest";
import { ROOT } from "../../support/programs.js";

const OPERATIONS = pathToFileURL(path.join(ROOT, "dist/services/operations"));

/**
 * Resolves to what `script` returns, after checking that nothing was printed and that the process was left as it was.
 * The script runs in another process, so it can use only its argument: `call(file, function, options)`.
 */
export async function callOperations(world, script) {
  const file = path.join(world.out, "call.mjs");
  world.write({
    [path.relative(world.repo, file)]: `
      const call = async (file, name, options) =>
        (await import("${OPERATIONS}/" + file + ".js"))[name]({ cwd: ${JSON.stringify(world.repo)}, ...options });
      const result = await (${script})(call);
      const handlers = ["SIGINT", "SIGTERM", "SIGHUP"].flatMap((name) => process.listeners(name)).length;
      process.send({ result, cwd: process.cwd(), handlers }, () => process.disconnect());`,
  });
  const options = { cwd: world.home, env: world.env, extendEnv: false, nodeOptions: [], reject: false };
  const { stdout, stderr, exitCode, ipcOutput } = await execaNode(file, { ...options, serialization: "json" });
  expect({ stdout, stderr, exitCode }).toEqual({ stdout: "", stderr: "", exitCode: 0 });
  expect(ipcOutput).toMatchObject([{ cwd: world.home, handlers: 0 }]);
  return ipcOutput[0].result;
}
