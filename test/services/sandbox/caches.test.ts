import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { redirectPackageCaches } from "../../../services/sandbox/caches.js";
import { World, writeFiles } from "../../support/world.js";

test("each of the user's browsers and tools is linked into a folder that the sandbox can write", () => {
  const { home, repo, out } = new World();
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["XDG_CACHE_HOME", "MISE_DATA_DIR"]) vi.stubEnv(name, undefined);
  vi.stubEnv("HOME", home);
  const browsers = path.join(home, ".cache/ms-playwright");
  writeFiles(browsers, { "chromium-1/chrome": "", ".links/a": "", "__dirlock/a": "" });
  writeFiles(home, { ".local/share/mise/installs/node/20/bin/node": "" });
  // An earlier release linked the whole folder.
  fs.mkdirSync(path.join(out, "xdg_cache_home"));
  fs.symlinkSync(browsers, path.join(out, "xdg_cache_home/ms-playwright"));

  const env = redirectPackageCaches(out, repo, []);
  const own = path.join(env.XDG_CACHE_HOME, "ms-playwright");
  expect([fs.realpathSync(own), fs.readdirSync(own)]).toEqual([own, ["chromium-1"]]);
  expect(fs.readlinkSync(path.join(own, "chromium-1"))).toBe(path.join(browsers, "chromium-1"));
  expect(fs.readlinkSync(path.join(env.MISE_DATA_DIR, "installs/node/20"))).toContain(home);
});
