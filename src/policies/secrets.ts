// The part of the rule `secrets` that judges commands. secrets-in-change.ts judges a change.
import { listVariables, resolvePath } from "../shell/command.js";
import { indexByName, isAmong } from "../shell/options.js";
import { findSnippet } from "../shell/snippets.js";
import { type Invocation, matchVerbs } from "../shell/tools.js";
import { classifyPath } from "./commands/classify-path.js";
import { HTTP_CLIENTS, listUrls, reachesOut } from "./commands/http.js";
import { type CommandCheck, type CommandLine, defineCommandRule, matchByTool, objectIf } from "./commands/rule.js";
import { isSecretFile, isSecretVariable, seeksSecrets } from "./commands/secret-names.js";
import { readTarMode } from "./commands/writes.js";

const SEARCHERS = "grep rg ag ack";
const SILENT = "-q --quiet -c --count -l --files-with-matches -L --files";

const listArgumentsAfterScript = ({ options, words }: Invocation): string[] =>
  words.slice(options.has("-e -f --regexp --file") ? 0 : 1);

/**
 * The files that each program shows, copies or sends. A program that only uses a secret, as `ssh -i` does, is allowed.
 */
const READS = indexByName<(command: Invocation) => string[]>({
  [`cat bat less more head tail tac nl strings xxd od hexdump base64 cut sort uniq diff paste rev fold column gzip zcat
    sqlite3 plutil vi vim nano`]: ({ words }) => words,
  [SEARCHERS]: (command) => (command.options.has(SILENT) ? [] : listArgumentsAfterScript(command)),
  // The filter, as in `.api.key`, may stand behind a verb or behind `--arg NAME VALUE`.
  "jq yq": ({ words, options }) => {
    const skipped = options.getValues("--arg --argjson").length + (isAmong(words[0], "e eval") ? 1 : 0);
    return options.has("-i") ? [] : words.slice(skipped + (options.has("-f --from-file") ? 0 : 1));
  },
  "sed awk": (command) => (command.options.has("-i --in-place") ? [] : listArgumentsAfterScript(command)),
  "cp scp rsync install": ({ words }) => words.slice(0, -1),
  zip: ({ words }) => words.slice(1),
  tar: (command) =>
    readTarMode(command).letters.includes("c")
      ? command.words.map((word) => resolvePath(resolvePath(command.cwd, command.options.getValue("-C") ?? "."), word))
      : [],
  dd: ({ words }) => words.flatMap((word) => (word.startsWith("if=") ? word.slice(3) : [])),
  openssl: ({ options, words }) => (isAmong(words[0], "x509 req") ? [] : options.getValues("-in")),
  "curl wget": ({ options }) => [
    ...options.getValues("-T --upload-file --post-file"),
    ...options.getValues("-d --data --data-binary -F --form").flatMap((value) => /@([^;]+)/.exec(value)?.[1] ?? []),
  ],
  git: ({ words }) => (words[0] === "show" ? words.flatMap((word) => word.split(":").slice(1)) : []),
});

const OPENS = /\b(open|readFile\w*|expanduser)\((?:[^()§\n]|\(§\d+\)|\(\)){0,80}§\d+(?=\s*[,)])(\s*,\s*§\d+)?/g;

/** The files that a one-liner reads. */
function listOpenedFiles(command: Invocation): string[] {
  return (findSnippet(command)?.findStrings(OPENS) ?? [])
    .filter((strings) => !/^[wax]b?\+?$/.test(strings.at(-1) ?? ""))
    .flat();
}

const listDownstream = (line: CommandLine, command: Invocation): Invocation[] => {
  const own = line.commands[line.invocations.indexOf(command)];
  return line.invocations.filter(({ upstream }) => own !== undefined && upstream.includes(own));
};

/** Whether the command passes on only the names of `NAME=value` lines, or their number. */
function dropsValues({ tool, options, words }: Invocation): boolean {
  if (tool === "cut") return options.getValue("-d") === "=" && options.getValue("-f") === "1";
  if (tool === "awk") return options.getValue("-F") === "=" && /^\{ ?print \$1 ?\}$/.test(words[0] ?? "");
  if (tool === "sed") return /^s.=\.\*/.test(words[0] ?? "");
  return tool === "wc" || (isAmong(tool, SEARCHERS) && options.has(SILENT));
}

const readsFile: CommandCheck = (command, line, { checkout }) => {
  const named = READS.get(command.tool)?.(command) ?? listOpenedFiles(command);
  const fed = command.redirects.flatMap(({ path, writes }) => (writes ? [] : path));
  const sourced = isAmong(command.tool, "source .")
    ? command.words.slice(0, 1).map((file) => resolvePath(command.cwd, file))
    : [];
  const files = [
    ...named.map((file) => resolvePath(command.cwd, file)),
    ...fed,
    // Loading the project's own .env shows nothing, and is how many projects are run.
    ...sourced.filter((file) => classifyPath(file, checkout).kind === "outside"),
  ];
  const secret = files.find((file) => isSecretFile(file, checkout));
  if (secret === undefined || [command, ...listDownstream(line, command)].some(dropsValues)) return;
  return `reads ${secret}, which holds secrets`;
};

const searchesHome: CommandCheck = (command, _, { checkout }) => {
  if (
    !isAmong(command.tool, SEARCHERS) ||
    !seeksSecrets(command.options.getValue("-e --regexp") ?? command.words[0] ?? "")
  )
    return;
  const folders = listArgumentsAfterScript(command).map((file) => resolvePath(command.cwd, file));
  const broad = folders.some(
    (folder) =>
      /^\/(‹home›(\/\.[^/]*)?|home(\/[^/]+)?|root|etc)?$/.test(folder) &&
      classifyPath(folder, checkout).kind === "outside",
  );
  return broad && "searches the machine for secrets";
};

const listsEnvironment = matchByTool({
  "env printenv": ({ words, wraps }) => words.every((word) => word.includes("=")) && !wraps,
  set: ({ args }) => args.length === 0,
  "docker docker-compose kubectl": ({ words }) => words[0] === "exec" && isAmong(words.at(-1), "env printenv"),
  ps: ({ args }) => /^[auxw]*e[auxw]*$/.test(args[0] ?? ""),
  jq: ({ words, options }) => options.has("-n") && isAmong(words[0], "env $ENV"),
  awk: ({ words }) => /\bin ENVIRON\b/.test(words[0] ?? ""),
  "export declare typeset": ({ words, options }) => words.length === 0 && !options.has("-f -F"),
});

const WHOLE_ENVIRONMENT =
  /(log|dir|table|stringify|entries|values|print|pprint|dumps?)\(\s*(dict\()?(process\.env|os\.environ)\s*[),]|^\s*process\.env\s*$|\bin\s+(sorted\()?os\.environ\.(items|values)\(|\b(p|pp|puts)\s+ENV(\.to_h|\.inspect)?\s*$|\beach\s+%ENV/;

const dumpsEnvironment: CommandCheck = (command, line) => {
  if (!listsEnvironment(command))
    return WHOLE_ENVIRONMENT.test(findSnippet(command)?.code ?? "") && "prints the whole environment";
  const narrows = (filter: Invocation): boolean => {
    const pattern = filter.options.getValues("-e --regexp").join("|") || (filter.words[0] ?? "");
    return (
      isAmong(filter.tool, SEARCHERS) &&
      !filter.options.has("-v") &&
      /[a-z]{2}/i.test(pattern) &&
      !seeksSecrets(pattern)
    );
  };
  return (
    !listDownstream(line, command).some((filter) => dropsValues(filter) || narrows(filter)) &&
    "prints the whole environment"
  );
};

const PRINTS_VARIABLE =
  /(?<=(?:^|\b(?:log|print|write)\((?:§\d+\s*[,+]\s*)?|\bputs ))(?:process\.env|os\.environ|os\.getenv|ENV)(?:\.get\(|[.[(])(?:§\d+|\w+)(?=[\])]*\s*(?:[;,]|$))/gm;

function findPrintedInCode(command: Invocation): string[] {
  const snippet = findSnippet(command);
  const properties = snippet?.code.match(PRINTS_VARIABLE)?.map((match) => match.replace(/.*\./, "")) ?? [];
  return [...properties, ...(snippet?.findStrings(PRINTS_VARIABLE).flat() ?? [])];
}

const showsVariable: CommandCheck = (command, line) => {
  const { tool, args, input = "", words } = command;
  const prints = isAmong(tool, "echo printf cat tee base64") || reachesOut(command);
  const names = [
    ...(prints ? listVariables([...args, input].join(" ")) : []),
    ...(isAmong(tool, "printenv declare") ? words : []),
    ...findPrintedInCode(command),
  ];
  const secret = names.find(isSecretVariable);
  return (
    secret !== undefined && !listDownstream(line, command).some(dropsValues) && `gives away the value of ${secret}`
  );
};

const asksStore = matchVerbs({
  gh: "auth token",
  gcloud: "auth print-access-token|print-identity-token, auth * print-access-token, secrets versions access",
  aws: `secretsmanager get-secret-value, sts get-session-token|assume-role, ecr get-login-password, eks get-token,
    configure export-credentials, iam create-access-key, codeartifact get-authorization-token`,
  az: "account get-access-token, keyvault secret show|download, storage account keys list",
  vault: "read, kv get, print token",
  op: "read, item|document get",
  "pass gopass bw": "show|get",
  security: "find-generic-password|find-internet-password|dump-keychain",
  "secret-tool keyring": "lookup|get",
  git: "credential fill, credential-store|credential-osxkeychain get",
  heroku: "auth:token|config|config:get",
  fly: "auth token",
  npm: "token",
  doppler: "secrets",
  vercel: "env pull",
  sops: "decrypt",
});

const asksByOption = matchByTool({
  gh: ({ words, options }) => words[0] === "auth" && options.has("-t --show-token"),
  "aws npm pnpm yarn": ({ words, options }) =>
    options.has("--with-decryption") ||
    (/^config/.test(words[0] ?? "") &&
      words[1] === "get" &&
      /secret|token|_auth|access_key|password/i.test(words[2] ?? "")),
  kubectl: ({ words, options }) =>
    (words[0] === "get" &&
      /^secrets?(\/|$)/.test(words[1] ?? "") &&
      /^(json|yaml|go-)/.test(options.getValue("-o --output") ?? "")) ||
    (words[0] === "config" && options.has("--raw")),
  [HTTP_CLIENTS]: (command) =>
    listUrls(command).some((url) => /169\.254\.169\.254|metadata\.google\.internal/.test(url)),
  git: ({ words }) => words[0] === "config" && words.length === 2 && /token|password|extraheader/i.test(words[1] ?? ""),
  gpg: ({ options }) => options.has("--export-secret-keys --export-secret-subkeys"),
  sops: ({ options }) => options.has("-d --decrypt"),
});

export const secrets = defineCommandRule({
  name: "secrets",
  advice:
    'Programs can use a secret without your seeing it. To learn whether one is set, use `test -n "$NAME"`; for the names in a file, read its example.',
  expected: "no secret read or shown",
  checks: [
    readsFile,
    searchesHome,
    dumpsEnvironment,
    showsVariable,
    objectIf((command) => asksStore(command) || asksByOption(command), "prints a stored secret"),
  ],
});
