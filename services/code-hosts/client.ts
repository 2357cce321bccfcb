// Runs `gh` or `glab`, and turns their failures into messages with a cure.
import { execa } from "execa";
import type * as z from "zod";
import { BadInput, CannotGoOn } from "../../src/base/errors.js";
import { clip } from "../../src/base/text/clip.js";
import { mask } from "../secrets/known.js";
import { findProgram, getInheritedEnvironment } from "../system/environment.js";

const TIMEOUT_MS = 120_000;
const PROGRAMS = {
  gh: { service: "GitHub", home: "https://cli.github.com", env: { GH_PROMPT_DISABLED: "1", GH_FORCE_TTY: "" } },
  glab: { service: "GitLab", home: "https://gitlab.com/gitlab-org/cli", env: { GLAB_CHECK_UPDATE: "false" } },
};
const NO_LOGIN = /auth login|\b401\b|bad credentials|unauthenticated/i;
const NOT_FOUND = /could not resolve to|\b404\b/i;

export interface ClientPlace {
  cwd: string;
  host?: string;
  signal?: AbortSignal;
}

interface Call {
  input?: string;
  /** What to say if the host does not know the thing that is asked for. */
  notFound?: string;
}

function suggestLogin(name: string, host: string | undefined): string {
  if (host === undefined) return `${name} auth login`;
  const isGuess = name === "gh" && !/github/i.test(host);
  const other = isGuess ? `\nIf ${host} runs GitLab, then instead: glab auth login --hostname ${host}` : "";
  return `${name} auth login --hostname ${host}${other}`;
}

export class Client {
  constructor(
    readonly name: keyof typeof PROGRAMS,
    readonly place: ClientPlace,
  ) {}

  /** Resolves to the program's standard output. */
  async run(args: readonly string[], { input = "", notFound }: Call = {}): Promise<string> {
    const { name, place } = this;
    const { service, home, env } = PROGRAMS[name];
    const login = suggestLogin(name, place.host);
    const program = findProgram(name);
    if (program === undefined)
      throw new CannotGoOn(
        `${service} is reached through ${name}, which is not on the PATH. Install it from ${home}, then: ${login}`,
      );
    const result = await execa(program, args, {
      cwd: place.cwd,
      env: { ...getInheritedEnvironment(), ...env, NO_COLOR: "1", CLICOLOR_FORCE: "0" },
      extendEnv: false,
      input,
      timeout: TIMEOUT_MS,
      cancelSignal: place.signal,
      reject: false,
    });
    if (!result.failed) return result.stdout;
    // glab wraps its errors to a fixed width.
    const words = `${result.stderr} ${result.stdout}`.replace(/\s+/g, " ").trim();
    const cause = result.timedOut ? `no answer in ${TIMEOUT_MS / 1000} seconds` : words || `exit ${result.exitCode}`;
    const said = `\n${name} said: ${mask(clip(cause, 2000))}`;
    if (NO_LOGIN.test(cause)) throw new CannotGoOn(`${name} is not logged in. Log in, then try again: ${login}${said}`);
    if (notFound !== undefined && NOT_FOUND.test(cause)) throw new BadInput(`${notFound}${said}`);
    throw new CannotGoOn(`\`${name} ${args.slice(0, 2).join(" ")}\` failed. Mend the cause, then try again.${said}`);
  }

  async read<T>(schema: z.ZodType<T>, args: readonly string[], call?: Call): Promise<T> {
    const output = await this.run(args, call);
    try {
      return schema.parse(JSON.parse(output));
    } catch {
      throw new CannotGoOn(
        `\`${this.name} ${args.slice(0, 2).join(" ")}\` did not print the JSON that was asked for. Upgrade ${this.name}. It printed: ${clip(output, 300)}`,
      );
    }
  }

  /** Runs a command that creates something, and resolves to the address that it prints last. */
  async create(args: readonly string[], call?: Call): Promise<string> {
    const output = await this.run(args, call);
    const url = output.match(/https?:\/\/\S+/g)?.at(-1);
    if (url !== undefined) return url;
    throw new CannotGoOn(
      `${this.name} printed no address. Run the same command again. It printed: ${clip(output, 300)}`,
    );
  }
}

export function explainUnknownIssue(name: string, where = "this project"): string {
  return `--issue ${name}: ${where} has no such issue that your login can see. Check it, or give the issue's whole address.`;
}
