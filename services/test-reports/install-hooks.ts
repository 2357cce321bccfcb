// Leads each test runner to a hook of hooks/ through its environment, so that the user's command stays as it is.
import fs from "node:fs";
import path from "node:path";
import { quoteForShell } from "../../src/base/text/escape.js";
import { findProgram } from "../system/environment.js";
import { locateInPackage } from "../system/installed.js";

/**
 * Copies the hooks into `folder`, and returns `env` with what makes the runners load them. `scripts` is the text of the
 * gate and of the scripts that it leads to.
 */
export function installHooks(folder: string, scripts: string, env: Record<string, string>): Record<string, string> {
  const [hooks, wrappers] = [path.join(folder, "hooks"), path.join(folder, "bin")];
  fs.cpSync(locateInPackage("dist/services/test-reports/hooks"), hooks, { recursive: true });

  const wrapped = [
    ...["go", "cargo", "php", "phpunit"],
    // A gate that sets one of these variables would drop the hook, so a wrapper adds it again.
    ...(scripts.includes("NODE_OPTIONS") ? ["node"] : []),
    ...(scripts.includes("PYTHONPATH") ? ["python", "python3", "pytest", "pytest-3"] : []),
  ];
  fs.mkdirSync(wrappers);
  for (const name of wrapped.filter((program) => findProgram(program, env.PATH) !== undefined)) {
    fs.copyFileSync(path.join(hooks, "wrapper.sh"), path.join(wrappers, name));
    fs.chmodSync(path.join(wrappers, name), 0o755);
  }

  const join = (separator: string, ...values: (string | undefined)[]): string => values.filter(Boolean).join(separator);
  // Under Node's permission model, a process that may not read the hook would not start.
  const restrictsNode = /--(experimental-)?permission\b/.test(scripts);
  return {
    ...env,
    ...(restrictsNode
      ? {}
      : { NODE_OPTIONS: join(" ", env.NODE_OPTIONS, `--require ${JSON.stringify(`${hooks}/node.cjs`)}`) }),
    PYTHONPATH: join(path.delimiter, hooks, env.PYTHONPATH),
    SPEC_OPTS: join(" ", env.SPEC_OPTS, `--require ${quoteForShell(`${hooks}/rspec.rb`)}`),
    PATH: join(path.delimiter, wrappers, env.PATH),
  };
}
