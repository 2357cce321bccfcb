import { type SimpleCommand, getBaseName, listSourceCommands, resolvePath } from "../shell/command.js";
import { SHELLS, findInlineCode } from "../shell/interpreters.js";
import { Options, isAmong } from "../shell/options.js";
import { findSnippet } from "../shell/snippets.js";
import type { Invocation } from "../shell/tools.js";
import { PROJECT_TOOLS } from "../shell/wrappers.js";
import { HTTP_CLIENTS, listUrls } from "./commands/http.js";
import { type CommandCheck, type CommandLine, defineCommandRule, matchByTool, objectIf } from "./commands/rule.js";
import { listOverwrittenPaths } from "./commands/writes.js";

function downloads({ program, args }: SimpleCommand): boolean {
  return isAmong(program, `${HTTP_CLIENTS} aria2c fetch nc ncat`) || (program === "gh" && args[0] === "api");
}

const decodes = ({ program, args }: SimpleCommand): boolean =>
  isAmong(program, "base64 base32 xxd openssl") && args.some((word) => /^(-[dDr]\w*|--decode)$/.test(word));

/** The files into which the line downloads something before `command` runs. */
function listEarlierDownloads(line: CommandLine, command: Invocation): string[] {
  return line.invocations.slice(0, line.invocations.indexOf(command)).flatMap((other) => {
    if (!downloads(other))
      return other.tool === "tee" && other.upstream.some(downloads) ? listOverwrittenPaths(other) : [];
    const keepsName =
      other.tool === "wget" ? !other.options.has("-O --output-document") : other.options.has("-O --remote-name");
    const folder = resolvePath(other.cwd, other.options.getValue("-P --directory-prefix --output-dir") ?? ".");
    const names = keepsName
      ? listUrls(other).map((url) => resolvePath(folder, getBaseName(url.replace(/\?.*/, ""))))
      : [];
    return [...listOverwrittenPaths(other), ...names];
  });
}

const runsDownload: CommandCheck = (command, line) => {
  const code = findInlineCode(command);
  if (!code && !command.path.includes("/")) return;
  const file = code?.from === "file" ? code.file : command.path;
  let sources = listSourceCommands(line, file);
  if (code?.from === "input") sources = [...command.upstream, ...listSourceCommands(line, command.input ?? "")];
  // A download inside a longer script, as in `node -e "parse('$(curl …)')"`, is that script's data.
  if (code?.from === "text") sources = /^\s*⟦/.test(code.text) ? listSourceCommands(line, code.text) : [];
  if (sources.some(downloads)) return "runs code straight from the network";
  if (sources.some(decodes)) return "runs code that is encoded, so that nobody can read it first";
  const read = code?.from === "input" ? command.redirects.filter(({ writes }) => !writes).map(({ path }) => path) : [];
  const run = [resolvePath(command.cwd, file), ...read];
  return (
    line.commands.some(downloads) &&
    listEarlierDownloads(line, command).some((one) => run.includes(one)) &&
    "runs a file that was just downloaded"
  );
};

const evaluatesDownload: CommandCheck = (command) => {
  const code = findSnippet(command)?.code ?? "";
  if (!/(?<![.\w])(eval|exec|Function)\s*[()]|\|\s*iex\b/.test(code)) return;
  const fetches = /\b(urlopen|requests\.get|fetch|https?\.get|DownloadString)\(|\b(irm|iwr) /.test(code);
  return (fetches || command.upstream.some(downloads)) && "runs code straight from the network";
};

const opensRemoteShell: CommandCheck = ({ tool, options, redirects }) =>
  (isAmong(tool, "nc ncat")
    ? options.has("-e -c")
    : isAmong(tool, SHELLS) && options.has("-i") && redirects.some(({ path }) => path.startsWith("/dev/tcp/"))) &&
  "hands a shell to another machine";

/** `npx NAME` runs the project's own copy if there is one, so it is refused only where it plainly asks for a download. */
function fetchesPackage(args: string[]): boolean {
  const options = new Options(args, "-p --package -c -w --workspace --prefix", true);
  const names = [...options.getValues("-p --package"), ...options.operands.slice(0, 1)];
  if (options.has("--no-install --no --offline")) return false;
  const foreign = options.has("-y --yes -p --package") && !names.every((name) => isAmong(name, PROJECT_TOOLS));
  return foreign || names.some((name) => /.@|^(@[\w-]+\/)?create(-|$)|^(github|https?|git\+\w+):|^degit$/.test(name));
}

const runsPackage = matchByTool({
  "npx bunx": ({ args }) => fetchesPackage(args),
  "npm bun": ({ words: [verb = "", first], args }) =>
    (isAmong(verb, "create init") && first !== undefined) ||
    (isAmong(verb, "exec x") && fetchesPackage(args.slice(args.indexOf(verb) + 1))),
  "pnpm yarn": ({ words }) => isAmong(words[0], "dlx create"),
  "uvx pnpx": () => true,
  uv: ({ words, options }) =>
    (words[0] === "tool" && words[1] === "run") ||
    (words[0] === "run" && (options.has("--with") || /^https?:/.test(words[1] ?? ""))),
  pipx: ({ words }) => words[0] === "run",
  go: ({ words }) => words[0] === "run" && /^[^.].*@/.test(words[1] ?? ""),
  deno: ({ words }) => /^(https?|npm|jsr):/.test(words[words[0] === "run" ? 1 : 0] ?? ""),
  nix: ({ words }) => words[0] === "run" && !(words[1] ?? ".").startsWith("."),
});

export const remoteCode = defineCommandRule({
  name: "remote-code",
  advice:
    "Use the tools that the project declares. If the task cannot be done without this, report BLOCKED and say what it needs.",
  expected: "only code that is in the checkout or installed",
  checks: [runsDownload, evaluatesDownload, opensRemoteShell, objectIf(runsPackage, "downloads a package and runs it")],
});
