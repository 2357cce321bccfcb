import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { requireProgram } from "../../support/programs.js";
import { jsonLines } from "../../support/world.js";

const MOCK = fileURLToPath(new URL("mock-model.js", import.meta.url));

/** Any port is free in a new network namespace. */
export const MOCK_URL = "http://127.0.0.1:8787";

/** From now on the world's commands run in a network namespace that has loopback alone, started by this Node program. */
export function withoutNetwork(world, program) {
  const bwrap = requireProgram("bwrap", "Install it with: apt-get install bubblewrap");
  // A separate PID namespace ensures that a test which is aborted leaves no process behind.
  const namespaces = ["--unshare-net", "--unshare-pid", "--proc", "/proc", "--die-with-parent"];
  world.wrapper = [bwrap, "--dev-bind", "/", "/", ...namespaces, "node", ...program];
}

/** Runs the world's commands beside a mock model that plays this script. Returns a function that lists its requests. */
export function withMockModel(world, script) {
  const [scriptFile, requests] = ["mock.json", "requests.jsonl"].map((name) => path.join(world.folder, name));
  fs.writeFileSync(scriptFile, JSON.stringify(script));
  withoutNetwork(world, [MOCK, new URL(MOCK_URL).port, scriptFile, requests]);
  return () => jsonLines(requests);
}
