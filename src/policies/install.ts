import { isAmong } from "../shell/options.js";
import { type Invocation, matchVerbs } from "../shell/tools.js";
import { coversManifest } from "./commands/manifests.js";
import { type CommandCheck, defineCommandRule, isDryRun, matchByTool, objectIf } from "./commands/rule.js";
import { listScriptTargets } from "./commands/scripts.js";
import { findUnknownToolVerb } from "./commands/unknown-tools.js";

const onMachine = matchVerbs({
  "apt dnf yum zypper apk brew port snap flatpak choco winget scoop pkg":
    "install|reinstall|add|remove|uninstall|purge|autoremove|del|erase|update|upgrade|dist-upgrade|full-upgrade|tap|build-dep|in|groupinstall|localinstall|bundle",
  "add-apt-repository easy_install cpanm cpan": "*",
  ensurepip: "",
  yarn: "set version",
  spacy: "download",
  mise: "use",
  nix: "profile install|add",
  "pipx gem luarocks opam cabal stack": "install|uninstall|upgrade|upgrade-all|inject|update",
  uv: "tool install|uninstall|upgrade, python install, self update",
  poetry: "self add|update",
  rustup: "install|update|default, component|target|toolchain add|install|remove|uninstall",
  "bun deno": "upgrade",
  go: "install",
  "nvm fnm volta pyenv rbenv asdf mise sdk tfenv": "install|uninstall, plugin add",
  corepack: "enable|prepare|install|use",
  "npm pnpm yarn bun": "link",
  "yarn composer": "global add|remove|upgrade|require",
  playwright: "install|install-deps",
  dotnet: "tool install|update",
  gcloud: "components install|update",
  "gh az helm": "extension|plugin install|add",
});

const NODE_ADDS = "install i in isntall add a it install-test";
const NODE_CHANGES = "uninstall remove rm un r update up upgrade upgrade-interactive";

const machineWide = matchByTool({
  "npm pnpm yarn bun deno": ({ words, options }) =>
    isAmong(words[0], `${NODE_ADDS} ${NODE_CHANGES}`) &&
    (options.has("-g --global") || options.getValue("--location") === "global"),
  pip: ({ words, options, wrappers }) =>
    words[0] === "install" && (options.has("--user --break-system-packages") || wrappers.includes("sudo")),
  uv: ({ words, options }) => words[0] === "pip" && words[1] === "install" && options.has("--system"),
  "dpkg rpm nix-env": ({ options }) => options.has("-i --install -U -r --remove -P --purge -e") && !options.has("-q"),
  "pacman yay": ({ args }) => /^-(S[yu]*|R\w*|U)$/.test(args[0] ?? ""),
  make: (command) =>
    listScriptTargets(command).some((name) => isAmong(name, "install uninstall")) &&
    !command.words.some((word) => /^(DESTDIR|PREFIX|prefix)=(?!\/(usr|opt|‹home›))/.test(word)),
  cargo: ({ words, options }) => isAmong(words[0], "install uninstall binstall") && !options.has("--list"),
  code: ({ options }) => options.has("--install-extension"),
  cmake: ({ options }) => options.has("--install") && !options.has("--prefix"),
  python: ({ words }) => words[0] === "setup.py" && words[1] === "install",
});

/** A bare `install` restores what a project declares, in most tools that have one. */
const installsByVerb = (command: Invocation): boolean =>
  findUnknownToolVerb(command) === "install" &&
  !isAmong(command.tool, "bundle composer expo pre-commit") &&
  /^[a-z]/i.test(command.args[1] ?? "");

interface Ecosystem {
  /** Globs for the files in which the ecosystem declares dependencies. */
  manifests: string[];
  /** Whether the command changes what is declared, or installs what is not. Restoring what is declared is neither. */
  changes: (command: Invocation) => boolean;
}

/** `pip install .`, `-e '.[dev]'` and a built wheel install the project itself. */
const isOwn = (word: string): boolean => /^(\.|\/‹up›)|^[\w./*-]+\.(whl|tar\.gz)$/.test(word);

function changesPipPackages({ options, words }: Invocation): boolean {
  const [verb, ...named] = words[0] === "pip" ? words.slice(1) : words;
  const remote = options.getValues("-e --editable -r --requirement").some((word) => word.includes("://"));
  return verb === "uninstall" || (verb === "install" && (remote || !named.every(isOwn)));
}

const python = matchVerbs({
  "uv poetry pdm rye pixi": "add|remove|update|upgrade",
  pipenv: "install *, uninstall|update|upgrade",
  conda: "install *, remove|uninstall|update|upgrade, create *, env update",
});

const ECOSYSTEMS: Ecosystem[] = [
  {
    manifests: ["package.json", "deno.json"],
    changes: matchByTool({
      "npm pnpm yarn bun deno": ({ words: [verb, first] }) =>
        isAmong(verb, NODE_CHANGES) ||
        (isAmong(verb, NODE_ADDS) && /\D/.test(first ?? "")) ||
        (verb === "audit" && first === "fix"),
      "ncu npm-check-updates": ({ options }) => options.has("-u --upgrade"),
      "expo ng astro": ({ words }) => isAmong(words[0], "install add"),
    }),
  },
  {
    manifests:
      "pyproject.toml *requirements*.{txt,in} requirements/* setup.{py,cfg} Pipfile environment.yml pixi.toml".split(
        " ",
      ),
    changes: (command) =>
      python(command) ||
      ((command.tool === "pip" || (command.tool === "uv" && command.words[0] === "pip")) &&
        changesPipPackages(command)) ||
      (command.tool === "uv" &&
        isAmong(command.words[0], "lock sync") &&
        command.options.has("-U --upgrade --upgrade-package")),
  },
  { manifests: ["Cargo.toml"], changes: matchVerbs({ cargo: "add|remove|rm|update|upgrade" }) },
  {
    manifests: ["go.mod"],
    changes: matchByTool({
      go: ({ words, options }) => words[0] === "get" || (words[0] === "mod" && options.has("-require -droprequire")),
    }),
  },
  { manifests: ["Gemfile"], changes: matchVerbs({ bundle: "add|remove|update" }) },
  { manifests: ["composer.json"], changes: matchVerbs({ composer: "require|remove|update" }) },
  { manifests: ["pubspec.yaml"], changes: matchVerbs({ "dart flutter": "pub add|remove|upgrade" }) },
  { manifests: ["*.csproj"], changes: matchVerbs({ dotnet: "add|remove package, add|remove * package" }) },
];

const checkDependencies: CommandCheck = (command, _, context) => {
  const ecosystem = ECOSYSTEMS.find(({ changes }) => changes(command));
  if (!ecosystem || isDryRun(command) || coversManifest(command, ecosystem.manifests, context)) return;
  return `changes the project's dependencies, but the task's files do not cover ${ecosystem.manifests[0]}`;
};

export const install = defineCommandRule({
  name: "install",
  advice:
    "Use what is installed, or restore what the project declares (such as `npm ci`). If the task cannot be done without it, report BLOCKED and name the package.",
  expected: "no new package, unless the task's files cover the manifest",
  checks: [
    objectIf(
      (command) => onMachine(command) || machineWide(command) || installsByVerb(command),
      "installs software for the whole machine or user",
    ),
    checkDependencies,
  ],
});
