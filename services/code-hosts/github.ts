// GitHub, through `gh`.
import * as z from "zod";
import { Client, type ClientPlace, explainUnknownIssue } from "./client.js";
import type { CodeHost, HostedProject } from "./code-host.js";

const userSchema = z.object({ login: z.string() }).nullish();

const issueSchema = z.object({
  url: z.string(),
  title: z.string(),
  body: z.string().nullish(),
  state: z.string().optional(),
  comments: z
    .array(z.object({ author: userSchema, body: z.string(), isMinimized: z.boolean().optional() }))
    .default([]),
});

const pullRequestSchema = z.object({
  number: z.number(),
  url: z.string(),
  baseRefName: z.string().optional(),
  body: z.string().default(""),
  isDraft: z.boolean().default(false),
  isCrossRepository: z.boolean().default(false),
  headRepositoryOwner: userSchema,
});

const listFields = (schema: z.ZodObject): string[] => ["--json", Object.keys(schema.shape).join(",")];
const getOwner = ({ path }: HostedProject): string => path.replace(/\/.*/, "");

/** Without a project, `gh` chooses one from the repository's remotes. */
export function openGitHub(place: ClientPlace, project?: HostedProject): CodeHost {
  const gh = new Client("gh", place);
  const repo = project ? ["--repo", `${project.host}/${project.path}`] : [];
  return {
    async readIssue(name) {
      const args = ["issue", "view", name, ...repo, ...listFields(issueSchema)];
      const issue = await gh.read(issueSchema, args, { notFound: explainUnknownIssue(name, project?.path) });
      const comments = issue.comments
        .filter(({ isMinimized }) => !isMinimized)
        .map(({ author, body }) => ({ author: author?.login || "a deleted user", body }));
      return { url: issue.url, title: issue.title, body: issue.body ?? "", open: issue.state !== "CLOSED", comments };
    },

    async findPullRequest({ branch, fork }) {
      const args = ["pr", "list", ...repo, "--head", branch, "--state", "open", ...listFields(pullRequestSchema)];
      // The list has the branches of that name in everyone's forks.
      const found = (await gh.read(z.array(pullRequestSchema), args)).find((one) =>
        fork ? one.headRepositoryOwner?.login.toLowerCase() === getOwner(fork).toLowerCase() : !one.isCrossRepository,
      );
      return (
        found && {
          number: found.number,
          url: found.url,
          base: found.baseRefName,
          body: found.body,
          draft: found.isDraft,
        }
      );
    },

    createPullRequest({ branch, fork }, { base, title, body, draft }) {
      const head = fork ? `${getOwner(fork)}:${branch}` : branch;
      const fields = ["--head", head, "--base", base, "--title", title, "--body-file", "-"];
      return gh.create(["pr", "create", ...repo, ...fields, ...(draft ? ["--draft"] : [])], { input: body });
    },

    async updatePullRequest(number, { body, base, draft }) {
      const target = base === undefined ? [] : ["--base", base];
      await gh.run(["pr", "edit", `${number}`, ...repo, ...target, "--body-file", "-"], { input: body });
      if (draft !== undefined) await gh.run(["pr", "ready", `${number}`, ...repo, ...(draft ? ["--undo"] : [])]);
    },
  };
}
