// GitLab, through `glab`. It calls a pull request a merge request.
import * as z from "zod";
import { Client, type ClientPlace, explainUnknownIssue } from "./client.js";
import type { CodeHost, HostedProject } from "./code-host.js";

const noteSchema = z.object({
  author: z.object({ username: z.string() }),
  body: z.string(),
  created_at: z.string().nullish(),
  system: z.boolean().optional(),
  internal: z.boolean().optional(),
});

const issueSchema = z.object({
  web_url: z.string(),
  title: z.string(),
  description: z.string().nullish(),
  state: z.string().optional(),
  Notes: z.array(noteSchema).nullish(),
});

const mergeRequestSchema = z.object({
  iid: z.number(),
  web_url: z.string(),
  target_branch: z.string().optional(),
  description: z.string().nullish(),
  draft: z.boolean().default(false),
  source_project_id: z.number().optional(),
  target_project_id: z.number().optional(),
});

/** Without a project, `glab` chooses one from the repository's remotes. */
export function openGitLab(place: ClientPlace, project?: HostedProject): CodeHost {
  const glab = new Client("glab", place);
  const repo = project ? ["--repo", project.url] : [];

  async function readProjectId({ url }: HostedProject): Promise<number> {
    return (await glab.read(z.object({ id: z.number() }), ["repo", "view", url, "-F", "json"])).id;
  }

  return {
    async readIssue(name) {
      const args = ["issue", "view", name.replace("/work_items/", "/issues/"), ...repo, "-F", "json"];
      const issue = await glab.read(issueSchema, [...args, "--comments", "--per-page", "100"], {
        notFound: explainUnknownIssue(name, project?.path),
      });
      // An internal note is for the project's members, and an agent could repeat it in public.
      const comments = (issue.Notes ?? [])
        .filter(({ system, internal }) => !system && !internal)
        .toSorted((a, b) => (a.created_at ?? "").localeCompare(b.created_at ?? ""))
        .map(({ author, body }) => ({ author: author.username, body }));
      const { web_url: url, title, description, state } = issue;
      return { url, title, body: description ?? "", open: state !== "closed", comments };
    },

    async findPullRequest({ branch, fork }) {
      const args = ["mr", "list", ...repo, "--source-branch", branch, "-F", "json"];
      // The list has the branches of that name in everyone's forks.
      const listed = await glab.read(z.array(mergeRequestSchema), args);
      const source = fork && listed.length > 0 ? await readProjectId(fork) : undefined;
      const found = listed.find((one) => one.source_project_id === (source ?? one.target_project_id));
      if (!found) return undefined;
      const { iid, web_url, target_branch, description, draft } = found;
      return { number: iid, url: web_url, base: target_branch, body: description ?? "", draft };
    },

    createPullRequest({ branch, fork = project }, { base, title, body, draft }) {
      const branches = [...(fork ? ["--head", fork.url] : []), "--source-branch", branch, "--target-branch", base];
      const fields = ["--title", title, "--description", body, ...(draft ? ["--draft"] : [])];
      return glab.create(["mr", "create", ...repo, ...branches, ...fields, "--yes"]);
    },

    async updatePullRequest(number, { body, base, draft }) {
      const target = base === undefined ? [] : ["--target-branch", base];
      const state = draft === undefined ? [] : [draft ? "--draft" : "--ready"];
      await glab.run(["mr", "update", `${number}`, ...repo, ...target, "--description", body, ...state, "--yes"]);
    },
  };
}
