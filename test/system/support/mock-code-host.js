// A MOCK of GitHub and GitLab: it serves the calls of `gh` and `glab` on loopback while one command runs. Start it in
// a network namespace. STATE.json holds `{ token, issues, pulls }`, and is written again after each request.
// Usage: node mock-code-host.js PORT STATE.json COMMAND...
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { text } from "node:stream/consumers";

const [port, stateFile, program, ...args] = process.argv.slice(2);
const state = JSON.parse(fs.readFileSync(stateFile, "utf8"));
const NOT_FOUND = [404, { message: "404 Not Found" }];

function openPull(fields) {
  state.pulls.push({ number: state.pulls.length + 1, ...fields });
  return state.pulls.at(-1);
}

function toGitHubPull({ number, base, body, draft, owner }) {
  const url = `http://github.localhost/team/app/pull/${number}`;
  const head = { isCrossRepository: owner !== "team", headRepositoryOwner: { login: owner } };
  return { id: `${number}`, number, url, state: "OPEN", baseRefName: base, body, isDraft: draft, ...head };
}

function answerGitHub({ query, variables: { input, ...variables } = {} }) {
  const pull = state.pulls[(input?.pullRequestId ?? variables.pr_number ?? variables.number) - 1];
  switch (/\b(?:query|mutation) (\w+)/.exec(query)?.[1]) {
    case "IssueByNumber": {
      const found = state.issues[variables.number];
      if (!found) return undefined;
      const nodes = found.comments.map((body) => ({ author: { login: "ann" }, body }));
      const url = `http://github.localhost/team/app/issues/${variables.number}`;
      const issue = { __typename: "Issue", ...found, url, state: "OPEN", comments: { nodes } };
      return { repository: { hasIssuesEnabled: true, issue } };
    }
    case "RepositoryInfo":
      return { repository: { id: "1", name: "app", owner: { login: "team" }, defaultBranchRef: { name: "main" } } };
    case "PullRequestList":
    case "PullRequestForBranch": {
      const nodes = state.pulls.filter(({ head }) => head === (variables.headBranch ?? variables.headRefName));
      return { repository: { pullRequests: { nodes: nodes.map(toGitHubPull) } } };
    }
    case "PullRequestByNumber":
      return { repository: { pullRequest: toGitHubPull(pull) } };
    case "PullRequestCreate": {
      const { title, body, draft, baseRefName: base, headRefName } = input;
      const [head, owner = "team"] = headRefName.split(":").reverse();
      return { createPullRequest: { pullRequest: toGitHubPull(openPull({ title, body, draft, base, head, owner })) } };
    }
    case "PullRequestUpdate":
      Object.assign(pull, { body: input.body, base: input.baseRefName ?? pull.base });
      return {};
    case "PullRequestReadyForReview":
    case "ConvertPullRequestToDraft":
      pull.draft = query.includes("ConvertPullRequestToDraft");
      return {};
    default:
      return {};
  }
}

const PROJECTS = { "team/app": 1, "me/app": 2 };

function toGitLabPull({ number, title, head, base, body, draft, owner }) {
  const names = { id: number, iid: number, web_url: `http://code.localhost/team/app/-/merge_requests/${number}` };
  const places = {
    source_branch: head,
    target_branch: base,
    source_project_id: PROJECTS[`${owner}/app`],
    target_project_id: 1,
  };
  return { ...names, ...places, title: `${draft ? "Draft: " : ""}${title}`, description: body, draft, state: "opened" };
}

/** GitLab keeps the draft mark in the title. */
function readTitle(title) {
  return title === undefined ? {} : { title: title.replace(/^Draft: /, ""), draft: title.startsWith("Draft: ") };
}

function answerGitLab(method, { pathname, searchParams }, body) {
  if (pathname === "/api/v4/user") return { id: 1, username: "me" };
  const [name, kind, number, part] = pathname.split("/").slice(4).map(decodeURIComponent);
  const project = Object.keys(PROJECTS).find((one) => [one, `${PROJECTS[one]}`].includes(name));
  if (project === undefined) return undefined;
  if (kind === undefined) {
    const addresses = {
      web_url: `http://code.localhost/${project}`,
      http_url_to_repo: `http://code.localhost/${project}.git`,
    };
    return {
      id: PROJECTS[project],
      path_with_namespace: project,
      merge_requests_enabled: true,
      merge_requests_access_level: "enabled",
      default_branch: "main",
      ...addresses,
    };
  }
  if (kind === "issues") {
    const found = state.issues[number];
    if (part === "notes") return found.comments.map((note) => ({ author: { username: "ann" }, body: note }));
    const web_url = `http://code.localhost/team/app/-/issues/${number}`;
    return (
      found && { id: 1, iid: Number(number), title: found.title, description: found.body, state: "opened", web_url }
    );
  }
  if (kind !== "merge_requests") return undefined;
  if (method === "POST") {
    const { source_branch: head, target_branch: base, description } = body;
    return toGitLabPull(
      openPull({ ...readTitle(body.title), body: description, base, head, owner: project.split("/")[0] }),
    );
  }
  if (number === undefined)
    return state.pulls.filter(({ head }) => head === searchParams.get("source_branch")).map(toGitLabPull);
  const pull = state.pulls[number - 1];
  if (method === "PUT")
    Object.assign(pull, readTitle(body.title), { body: body.description, base: body.target_branch ?? pull.base });
  return toGitLabPull(pull);
}

function answer({ method, url, headers }, body) {
  if (!`${headers.authorization} ${headers["private-token"]}`.includes(state.token))
    return [401, { message: "401 Unauthorized" }];
  const address = new URL(url, "http://localhost");
  if (address.pathname === "/graphql") {
    const data = answerGitHub(body);
    const errors = [{ type: "NOT_FOUND", message: "Could not resolve to an issue or pull request with that number." }];
    return [200, data ? { data } : { errors }];
  }
  const found = answerGitLab(method, address, body);
  return found ? [200, found] : NOT_FOUND;
}

const server = http.createServer(async (request, response) => {
  const raw = await text(request);
  const [status, value] = answer(request, JSON.parse(raw || "{}"));
  fs.writeFileSync(stateFile, JSON.stringify(state));
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
});
await once(server.listen(Number(port), "127.0.0.1"), "listening");

const [code] = await once(spawn(program, args, { stdio: "inherit" }), "exit");
process.exit(code ?? 1);
