import { isAmong } from "../shell/options.js";
import { type Invocation, matchVerbs } from "../shell/tools.js";
import { classifyCloudEffect } from "./commands/cloud.js";
import { readGitCommand } from "./commands/git.js";
import { reachesOut, sends } from "./commands/http.js";
import { defineCommandRule, matchByTool, objectIf } from "./commands/rule.js";
import { HARMLESS_PARTS, findProgramFile, listScriptTargets, splitScriptName } from "./commands/scripts.js";
import { findUnknownToolVerb } from "./commands/unknown-tools.js";
import { isRemote } from "./commands/writes.js";

const releases = matchVerbs({
  "npm pnpm yarn bun deno lerna changeset jsr vsce ovsx": "publish|unpublish|deprecate, dist-tag|owner add|rm",
  yarn: "npm publish",
  "cargo poetry uv hatch pdm flit rye maturin": "publish|yank",
  "twine maturin huggingface-cli hf": "upload",
  "gem nuget helm oras crane buf": "push",
  dotnet: "nuget push",
  "dart flutter": "pub publish",
  "docker docker-compose": "push, image|manifest push",
  "semantic-release release-it np gh-pages surge chromatic": "",
});

const deploys = matchVerbs({
  "terraform helmfile ko": "apply|import|sync, run-all apply",
  az: "acr build, * deployment source config-zip",
  func: "azure * publish",
  fastlane: "deliver|pilot|supply|release|beta",
  pulumi: "up|update",
  "cdk sam serverless firebase netlify wrangler fly railway eb cap kamal skaffold":
    "deploy|publish|up|launch|bootstrap",
  wrangler: "pages|versions deploy, secret put",
  fly: "secrets set",
  supabase: "db push, functions deploy",
  heroku: "container:push|container:release|config:set",
  eas: "submit|update",
  mkdocs: "gh-deploy",
  helm: "install|upgrade|rollback",
  kubectl: "apply|create|replace|patch|edit|scale|set|run|expose|label|annotate|cordon|taint, rollout restart|undo",
  argocd: "app sync|create",
});

const posts = matchVerbs({
  "gh glab": `pr|mr|issue|release|repo|gist|label create|edit|merge|close|reopen|comment|review|ready|upload|fork|approve|archive|rename,
    workflow run|enable|disable, run rerun|cancel, secret|variable set`,
  "sendmail mail": "",
});

const byOption = matchByTool({
  git(command) {
    const git = readGitCommand(command);
    const pushes =
      isAmong(git?.verb, "push send-email") || (isAmong(git?.verb, "lfs subtree") && git?.words[0] === "push");
    return pushes && !git?.options.has("-n");
  },
  docker: ({ options }) => options.has("--push"),
  goreleaser: ({ words, options }) =>
    isAmong(words[0] ?? "release", "release") && !options.has("--snapshot --skip-publish"),
  cargo: ({ words, options }) => words[0] === "release" && options.has("-x --execute"),
  vercel: ({ words }) => isAmong(words[0] ?? "deploy", "deploy promote rollback redeploy"),
  python: ({ words }) => words[0] === "setup.py" && words.includes("upload"),
  skopeo: ({ words }) => words[0] === "copy" && /^docker:/.test(words.at(-1) ?? ""),
  "ansible-playbook": ({ options }) => !options.has("--check -C --syntax-check --list-tasks --list-hosts"),
  gh: ({ words, options }) =>
    words[0] === "api" &&
    (words[1] === "graphql"
      ? options.getValues("-f -F --field --raw-field").some((field) => /\bmutation\b/.test(field))
      : !/^get$/i.test(
          options.getValue("-X --method") ?? (options.has("-f -F --field --raw-field --input") ? "post" : "get"),
        )),
  "scp rsync": ({ words }) => words.length > 1 && isRemote(words.at(-1) ?? ""),
  "ssh sftp": ({ words, options }) =>
    words.length > 0 && !options.has("-G") && !(options.has("-T") && words.length === 1),
});

function isNamedAsRelease(command: Invocation): boolean {
  if (isAmong(findUnknownToolVerb(command), "deploy publish")) return true;
  const file = findProgramFile(command);
  return [...listScriptTargets(command), ...(file === undefined ? [] : [file])].map(splitScriptName).some((parts) => {
    const at = parts.findIndex((part) => isAmong(part, "deploy publish release push"));
    const builds = parts[at] === "release" && parts.some((part) => isAmong(part, "assemble run"));
    return at >= 0 && !builds && !parts.some((part) => isAmong(part, `${HARMLESS_PARTS} local db`));
  });
}

export const publish = defineCommandRule({
  name: "publish",
  advice: "Leave that to a person: finish the work in the checkout, and say in your report what is left to publish.",
  expected: "nothing sent beyond this machine",
  checks: [
    objectIf((command) => releases(command) || byOption(command), "publishes, or acts on another machine"),
    objectIf((command) => deploys(command) || classifyCloudEffect(command) === "changes", "changes a live system"),
    objectIf((command) => posts(command) || (reachesOut(command) && sends(command)), "sends something to a service"),
    objectIf(isNamedAsRelease, "is, by its name, a release or a deployment"),
  ],
});
