// Finds out whether this machine can run a sandbox, by trying it once.
import { execaSync } from "execa";
import { CannotGoOn } from "../../src/base/errors.js";
import { toOneLine } from "../../src/base/text/escape.js";
import type { Settings } from "../../src/model/settings.js";
import { findProgram } from "../system/environment.js";
import { buildCommonArguments } from "./bubblewrap.js";

export interface Obstacle {
  cause: string;
  cure: string;
}

type Availability = { program: string; obstacle?: undefined } | { program?: undefined; obstacle: Obstacle };
let found: Availability | undefined;

function probe(): Availability {
  if (process.platform !== "linux")
    return { obstacle: { cause: "it needs Linux", cure: "Run countersign in a Linux container or virtual machine." } };
  const program = findProgram("bwrap");
  if (program === undefined)
    return { obstacle: { cause: "bubblewrap is not installed", cure: "Install it: apt-get install bubblewrap" } };
  const { failed, stderr, originalMessage } = execaSync(program, [...buildCommonArguments(), "/bin/sh", "-c", ":"], {
    reject: false,
    timeout: 60_000,
  });
  if (!failed) return { program };
  return {
    obstacle: {
      cause: `bubblewrap does not work here (${toOneLine(stderr || (originalMessage ?? "it gave no reason"), 200)})`,
      cure: "Let it make user namespaces: see the sandbox's page in the docs.",
    },
  };
}

export function detectSandbox(): Availability {
  return (found ??= probe());
}

/** Says why these settings get no sandbox although they ask for one. With `required`, it throws instead. */
export function findSandboxObstacle({ sandbox }: Pick<Settings, "sandbox">): Obstacle | undefined {
  const obstacle = sandbox === "off" ? undefined : detectSandbox().obstacle;
  if (obstacle && sandbox === "required")
    throw new CannotGoOn(`The config requires a sandbox, but ${obstacle.cause}. ${obstacle.cure}`);
  return obstacle;
}

export function isSandboxed(settings: Pick<Settings, "sandbox">): boolean {
  return settings.sandbox !== "off" && findSandboxObstacle(settings) === undefined;
}

export function formatFallbackWarning({ cause, cure }: Obstacle): string {
  return `warning: there is no sandbox, because ${cause}. Agents and gates can read and write all that you can. ${cure}`;
}
