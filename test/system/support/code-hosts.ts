// The real `gh` and `glab`, in the project's own install, against a mock of their hosts and local bare repositories.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { findProgram } from "../../../services/system/environment.js";
import { PROGRAMS, ROOT } from "../../support/programs.js";
import { writeFiles } from "../../support/world.js";
import { MOCK_URL, withoutNetwork } from "./offline.js";

const MOCK = fileURLToPath(new URL("mock-code-host.js", import.meta.url));
const PACKAGES = { gh: "gh=2.102.0", glab: "glab=1.91.0" };
/** `gh` speaks plain HTTP to its host. The name of GitLab's does not give away what it is. */
const HOSTS = { gh: "github.localhost", glab: "code.localhost" };
const TOKEN = "dummy-token-of-the-mock";

/** Returns the path of `gh` or `glab`, which is installed from conda-forge on first use. */
async function installClient(name) {
  const cache = path.join(ROOT, ".cache/code-hosts");
  const folder = path.join(cache, PACKAGES[name].replace("=", "-"));
  const program = path.join(folder, "bin", name);
  if (fs.existsSync(program)) return program;
  const installer = ["micromamba", "mamba", "conda"].map((one) => findProgram(one)).find(Boolean);
  if (!installer)
    throw new Error(
      `This test installs ${name} from conda-forge. Put micromamba on the PATH: https://mamba.readthedocs.io`,
    );
  fs.rmSync(folder, { recursive: true, force: true });
  const env = { MAMBA_ROOT_PREFIX: path.join(cache, "mamba") };
  await execa(installer, ["create", "-qy", "-p", folder, "--override-channels", "-c", "conda-forge", PACKAGES[name]], {
    env,
  });
  return program;
}

/**
 * Gives the world the remote `origin`, as the project team/app of a host. From now on its commands run in a network
 * namespace that has loopback alone. The client is neither on the PATH nor logged in until the test says so.
 */
export async function withCodeHost(world, name, issues) {
  const [program, host] = [await installClient(name), HOSTS[name]];
  const [bin, remotes, stateFile] = ["bin", "remotes", "host.json"].map((one) => path.join(world.folder, one));
  writeFiles(world.folder, { "host.json": JSON.stringify({ token: TOKEN, issues, pulls: [] }) });
  fs.mkdirSync(bin);
  withoutNetwork(world, [MOCK, new URL(MOCK_URL).port, stateFile]);
  Object.assign(world.env, {
    PATH: `${bin}:${PROGRAMS}`,
    HTTP_PROXY: MOCK_URL,
    GH_NO_UPDATE_NOTIFIER: "1",
    DO_NOT_TRACK: "1",
    GLAB_SEND_TELEMETRY: "false",
    // In place of ssh, the command that git asks for is run in the folder of the bare repositories.
    GIT_SSH_COMMAND: `sh -c 'cd ${remotes} && eval "$2"' ssh`,
    GIT_SSH_VARIANT: "simple",
  });

  /** Returns the folder of the new bare repository. */
  function addRemote(remote, project) {
    const folder = path.join(remotes, `${project}.git`);
    world.git("init", "-q", "--bare", "-b", "main", folder);
    world.git("remote", "add", remote, `git@${host}:${project}.git`);
    world.git("push", "-q", remote, "main");
    return folder;
  }
  const origin = addRemote("origin", "team/app");
  world.git("branch", "-qu", "origin/main");
  const read = () => JSON.parse(fs.readFileSync(stateFile, "utf8"));

  return {
    origin,
    addRemote,
    install: () => fs.symlinkSync(program, path.join(bin, name)),
    logIn(token = TOKEN) {
      if (name === "gh") return void (world.env.GH_TOKEN = token);
      const config = `hosts:\n  ${host}:\n    token: ${token}\n    api_protocol: http\n    api_host: ${new URL(MOCK_URL).host}\n`;
      writeFiles(world.home, { ".config/glab-cli/config.yml": config });
      fs.chmodSync(path.join(world.home, ".config/glab-cli/config.yml"), 0o600);
    },
    pulls: () => read().pulls,
    /** Changes the first pull request as a person would on the web. */
    editPull(change) {
      const state = read();
      change(state.pulls[0]);
      fs.writeFileSync(stateFile, JSON.stringify(state));
    },
  };
}
