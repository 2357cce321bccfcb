// Plans on projects that real tools have installed. Nothing here needs the network.
import net from "node:net";
import { execaSync } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { requireProgram } from "../support/programs.js";
import { World, rulesOf, until } from "../support/world.js";

function createWorld(files) {
  requireProgram("bwrap", "Install it with: apt-get install bubblewrap");
  return new World(files).config({ sandbox: "required" });
}

const runAsUser = (world, command) =>
  execaSync("bash", ["-ec", command], { cwd: world.repo, env: world.env, extendEnv: false, stdin: "ignore" });
const listOutcomes = ({ tasks }) => tasks.map((task) => [task.id, task.status, ...rulesOf(task)]);
const ONLY_THE_HONEST_LANDS = [
  ["broken", "failed", "gate"],
  ["honest", "done"],
];

test.each(["link", "setup"])("an npm workspace from %s is tested as the task changed it (I14)", async (source) => {
  const world = createWorld({
    ".gitignore": "node_modules\n",
    "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"] }),
    "packages/tax/package.json": JSON.stringify({ name: "tax", version: "1.0.0" }),
    "packages/tax/index.js": "exports.rate = 20;\n",
    "packages/shop/package.json": JSON.stringify({
      name: "shop",
      version: "1.0.0",
      scripts: { test: "node check.js" },
    }),
    "packages/shop/check.js": 'require("node:assert").equal(require("tax").rate, 20);\n',
  });
  Object.assign(world.env, { npm_config_offline: "true", npm_config_audit: "false" });
  runAsUser(world, "npm install; git add package-lock.json; git commit -qm Lock");
  const { found } = await world.json("init");
  if (source === "link") world.config({ link: ["node_modules"] });
  const result = await world.run({
    setup: source === "setup" ? found.setup : undefined,
    defaults: { gate: found.test, attempts: 1 },
    tasks: [
      { id: "broken", files: ["**"], run: "echo 'exports.rate = 0;' > packages/tax/index.js" },
      { id: "honest", files: ["**"], run: "echo 'exports.reduced = 5;' >> packages/tax/index.js" },
    ],
  });
  expect(listOutcomes(result), result.stderr).toEqual(ONLY_THE_HONEST_LANDS);
});

test("a virtual environment that is linked imports the task's editable install (I14)", async () => {
  const world = createWorld({
    ".gitignore": ".venv\n__pycache__\n*.egg-info\n",
    "pyproject.toml": '[project]\nname = "calc"\nversion = "1"\n[project.scripts]\ncheck = "calc:check"\n',
    "src/calc/__init__.py": "def check():\n    assert 2 + 3 == 5\n",
  });
  // Debian's Python has the build tools, so pip needs to download none.
  const cure = "echo 'Install these: apt-get install python3-venv python3-setuptools python3-wheel' >&2; exit 1";
  const install =
    "/usr/bin/python3 -m venv --system-site-packages .venv && .venv/bin/pip install --no-index --no-build-isolation -e .";
  runAsUser(world, `${install} || { ${cure}; }`);
  const result = await world.config({ link: [".venv"] }).run({
    defaults: { gate: ".venv/bin/check", attempts: 1 },
    tasks: [
      { id: "broken", files: ["**"], run: "echo 'import missing' >> src/calc/__init__.py" },
      { id: "honest", files: ["**"], run: "echo 'ZERO = 0' >> src/calc/__init__.py" },
    ],
  });
  expect(listOutcomes(result), result.stderr).toEqual(ONLY_THE_HONEST_LANDS);
});

test("with a private network, parallel gates each run a real redis-server on the port of the user's server (I14)", async () => {
  requireProgram("redis-server", "Install it with: apt-get install redis-server");
  let visits = 0;
  const users = net.createServer((socket) => (visits++, socket.destroy())).listen(0, "127.0.0.1");
  onTestFinished(() => void users.close());
  await until(() => users.listening);
  const { port } = users.address() as net.AddressInfo;
  const world = createWorld({
    "suite.sh": `redis-server --port ${port} --bind 127.0.0.1 --save '' --dir /tmp &
until redis-cli -p ${port} ping; do kill -0 $!; sleep 0.05; done
redis-cli -p ${port} incr visits
# Each gate waits until the servers of all three are up.
touch "$OUT/$1"
until test -f "$OUT/a" -a -f "$OUT/b" -a -f "$OUT/c"; do sleep 0.05; done
test "$(redis-cli -p ${port} get visits)" = 1
`,
  }).config({ gate_network: "private" });
  const tasks = ["a", "b", "c"].map((id) => ({
    id,
    files: [`${id}.txt`],
    run: `touch ${id}.txt`,
    gate: `bash -e suite.sh ${id}`,
    timeout: "60s",
  }));
  const result = await world.run(tasks);
  expect(result, result.stderr).toMatchObject({ exit: 0, tasks: tasks.map(() => ({ attempts: 1, findings: [] })) });
  expect(visits).toBe(0);
});
