// The one interface behind which GitHub and GitLab are reached, each through its own program.
import type { Issue } from "../../src/model/issue.js";

/** Where a repository is on the web. */
export interface HostedProject {
  /** It has no login in it. */
  url: string;
  host: string;
  /** Such as `team/app`. */
  path: string;
}

export interface PullRequest {
  number: number;
  url: string;
  base?: string;
  body: string;
  draft: boolean;
}

/** The branch that a pull request comes from. `fork` is the project that has it, if that is not the target's. */
export interface Head {
  branch: string;
  fork?: HostedProject;
}

/** Each method throws BadInput or CannotGoOn, with the cure. */
export interface CodeHost {
  /** Takes a number or an address. */
  readIssue(name: string): Promise<Issue>;
  /** Finds the open pull request of a branch. */
  findPullRequest(head: Head): Promise<PullRequest | undefined>;
  /** Resolves to the address of the new pull request. */
  createPullRequest(head: Head, fields: { base: string; title: string; body: string; draft: boolean }): Promise<string>;
  /** A field that is not given stays as it is. */
  updatePullRequest(number: number, fields: { body: string; base?: string; draft?: boolean }): Promise<void>;
}
