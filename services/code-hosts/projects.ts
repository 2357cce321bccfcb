// Finds the project behind a remote, and whether it is on GitHub or on GitLab.
import { execa } from "execa";
import { describeError } from "../../src/base/errors.js";
import { findPushAddress } from "../git/remotes.js";
import type { Repository } from "../git/repository.js";
import { findProgram } from "../system/environment.js";
import { Client } from "./client.js";
import type { CodeHost, HostedProject } from "./code-host.js";
import { openGitHub } from "./github.js";
import { openGitLab } from "./gitlab.js";

/** Reads `https://host/team/app.git`, `ssh://git@host/team/app` or `git@host:team/app`. A folder is no project. */
export function parseProjectAddress(address: string): HostedProject | undefined {
  const whole = address.replace(/^([^/:]+):(?!\/\/)\/?/, "ssh://$1/");
  if (!URL.canParse(whole)) return undefined;
  const { protocol, host, hostname, pathname } = new URL(whole);
  const path = pathname.replace(/^\/+|(\.git)?\/*$/g, "");
  if (hostname === "" || !path.includes("/")) return undefined;
  return protocol.startsWith("http")
    ? { url: `${protocol}//${host}/${path}`, host, path }
    : { url: `git@${hostname}:${path}.git`, host: hostname, path };
}

/** People who have two accounts give the host a second name in their ssh config, such as `github-work`. */
async function resolveSshAlias(project: HostedProject): Promise<HostedProject> {
  if (!project.url.startsWith("git@") || findProgram("ssh") === undefined) return project;
  const { stdout } = await execa("ssh", ["-G", "--", project.host], {
    reject: false,
    stdin: "ignore",
    timeout: 10_000,
  });
  const host = /^hostname (?:ssh\.|altssh\.)?(git(?:hub|lab)\.com)$/m.exec(stdout)?.[1];
  return host === undefined ? project : { ...project, host, url: `git@${host}:${project.path}.git` };
}

/** An `insteadOf` may expand a short name to the project's address, or replace that address by a mirror's folder. */
export async function findProject({ git }: Repository, remote: string): Promise<HostedProject | undefined> {
  const addresses = await Promise.all([
    git.runOrUndefined(["remote", "get-url", "--", remote]),
    git.runOrUndefined(["config", `remote.${remote}.url`]),
  ]);
  const [project] = addresses.flatMap((address) => parseProjectAddress(address ?? "") ?? []);
  return project && resolveSshAlias(project);
}

/** Finds the project that a push to this remote goes to. */
export async function findPushedProject(repository: Repository, remote: string): Promise<HostedProject | undefined> {
  const project = parseProjectAddress((await findPushAddress(repository.git, remote)) ?? "");
  return project ? resolveSshAlias(project) : findProject(repository, remote);
}

/** A host that is named after neither is GitLab's if `glab` is set up for it. */
async function isGitLab(cwd: string, { host }: HostedProject): Promise<boolean> {
  if (/github|gitlab/i.test(host)) return /gitlab/i.test(host);
  const { GITLAB_HOST, GITLAB_URI, GL_HOST } = process.env;
  if ([GITLAB_HOST, GITLAB_URI, GL_HOST].some((one) => one?.replace(/^\w+:\/\/|\/.*/g, "") === host)) return true;
  return new Client("glab", { cwd }).run(["auth", "status", "--hostname", host]).then(
    () => true,
    // It calls only a host that it is set up for, so a login that has expired counts too.
    (error: unknown) => describeError(error).includes("API call failed"),
  );
}

/** Without a project, the host is taken to be GitHub. */
export async function openCodeHost(
  cwd: string,
  project: HostedProject | undefined,
  signal?: AbortSignal,
): Promise<CodeHost> {
  const open = project && (await isGitLab(cwd, project)) ? openGitLab : openGitHub;
  return open({ cwd, host: project?.host, signal }, project);
}

/** Only GitLab has `/-/` in an issue's address. */
export function openHostOfIssue(cwd: string, url: string, signal?: AbortSignal): Promise<CodeHost> {
  const project = parseProjectAddress(url.replace(/(\/-)?\/\w+\/\d+$/, ""));
  if (!url.includes("/-/")) return openCodeHost(cwd, project, signal);
  return Promise.resolve(openGitLab({ cwd, host: project?.host, signal }, project));
}
