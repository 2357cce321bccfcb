// How each well-known program reads its arguments, so that a rule can find its verb behind any options.
import type { SimpleCommand } from "./command.js";
import { Options, indexByName } from "./options.js";

/** Programs that take the same arguments as another. */
const ALIASES = indexByName({
  nodejs: "node",
  "podman nerdctl": "docker",
  "podman-compose": "docker-compose",
  "tofu terragrunt": "terraform",
  gmake: "make",
  gtimeout: "timeout",
  oc: "kubectl",
  "mamba micromamba": "conda",
  "apt apt-get aptitude": "apt",
  yarnpkg: "yarn",
  flyctl: "fly",
  sls: "serverless",
  mvnw: "mvn",
  gradlew: "gradle",
  "egrep fgrep zgrep": "grep",
  gsed: "sed",
  "gawk mawk": "awk",
  "py pypy": "python",
  "manage.py django-admin": "django",
  "netlify-cli": "netlify",
  "firebase-tools": "firebase",
  "aws-cdk": "cdk",
});

export function getToolName(program: string): string {
  const name = program.replace(/(?<=.)@.*$/, "").replace(/^(python|pip|pypy)[\d.]+$/, "$1");
  return ALIASES.get(name) ?? name;
}

const PIP = `-r --requirement -e --editable -c --constraint -i --index-url --extra-index-url -f --find-links -t --target
  --prefix --root --python --cache-dir --timeout --retries --trusted-host --no-binary --only-binary --group -d --dest
  --progress-bar --upgrade-strategy --config-settings --proxy`;
const COMPOSE = "-f --file -p --project-name --profile --env-file --project-directory";

/** The options that take a value, as far as one may stand before a verb or a rule reads it. */
export const VALUED = indexByName({
  npm: "--prefix -C -w --workspace --registry --cache --loglevel --tag --omit --include --userconfig --location --access --install-strategy --before --cpu --os --script-shell",
  pnpm: "--filter -F -C --dir --registry --reporter --loglevel --store-dir --workspace-concurrency --package",
  yarn: "--cwd --registry --cache-folder --network-timeout --mode --from --include --exclude -p --package",
  bun: "--cwd --filter -F -e --eval -p --print",
  deno: "-c --config",
  "turbo lerna nx": "--filter -F --scope -t --target --targets -p --projects --concurrency",
  pip: PIP,
  uv: `${PIP} -p --project --directory --package --extra --with --from --env-file --index`,
  "poetry pdm pipenv hatch rye pixi":
    "-C --directory -P --project -G --group -E --extras --with --without --only --python",
  conda: "-n --name -p --prefix -c --channel -f --file",
  cargo:
    "-p --package --manifest-path --config -C -Z --features -F --target --target-dir --bin --example --profile --color -j",
  go: "-C -o -tags -ldflags -gcflags -run -coverprofile -mod -timeout -count",
  make: "-C --directory -f --file --makefile -I -o -W",
  "just task rake invoke mage poe": "-f --justfile -d --dir --working-directory -t --taskfile",
  "mvn gradle": "-f -pl -P -p -s -x --tests",
  docker: `--file -p -H --host --context -c --config --log-level -e --env -v --volume --name -w --workdir -u --user
    --network --entrypoint --platform --tail -n --since -o --output --format`,
  kubectl: "-n --namespace --context --kubeconfig --cluster -l --selector -o --output -c --container --as",
  helm: "-n --namespace --kube-context --kubeconfig -f --values --set",
  aws: "--profile --region --endpoint-url --output --query --exclude --include --acl --cache-control --content-type",
  "gcloud az":
    "--project --account --configuration --format --region --zone -g --resource-group -n --name -o --subscription",
  "gh glab": "-R --repo -X --method -H --header -f -F --field --raw-field --input -q --jq --hostname",
  "apt dnf yum apk zypper": "-o -t",
  curl: `-o --output --output-dir -X --request -H --header -d --data --data-raw --data-binary --data-urlencode --json -F
    --form -T --upload-file -u --user -A --user-agent -w --write-out -m --max-time --connect-timeout --retry --retry-delay
    --proto -x --proxy -b --cookie -c --cookie-jar -D --dump-header -e --referer -K --config --cacert --cert --key --url
    --resolve --unix-socket -r --range --max-redirs --retry-max-time --noproxy`,
  wget: "-O --output-document -P --directory-prefix -o -T -t --header --post-data --post-file --method --body-data",
  "ssh scp sftp": "-i -o -P -F -J -l -L -R -D",
  rsync: "-e --rsh --exclude --include --exclude-from --files-from --filter",
  "cp mv ln": "-t --target-directory -S",
  install: "-t --target-directory -m --mode -o -g",
  mkdir: "-m --mode",
  touch: "-d -t -r --date --reference",
  truncate: "-s --size -r",
  shred: "-n -s",
  tar: "-C --directory -f --file --exclude -T -X",
  unzip: "-d -x",
  zip: "-x -i",
  patch: "-d --directory -p -i -o",
  sed: "-e --expression -f --file",
  awk: "-F -v -f",
  "grep rg ag ack": `-e --regexp -f --file -A -B -C -m -g --glob --iglob -t --type --include --exclude --exclude-dir
    --max-count --context --max-depth --max-columns --sort --type-not --replace`,
  "jq yq": "-f --from-file --indent --arg --argjson",
  "head tail": "-n -c --lines --bytes",
  cut: "-d -f -c",
  sort: "-o --output -k -t",
  "psql mysql mariadb mongosh mongo redis-cli": "-h --host -U -u -d",
  "tmux screen": "-L -S",
  "cc gcc g++ clang clang++ rustc": "-o",
  openssl: "-in -out -keyout",
  perl: "-e -E -M",
  "flask celery": "--app -A -b --broker -e --env-file",
  "ssh-keygen": "-f -t -N -C -b",
  journalctl: "-u -n",
});

/** A command as the rules read it. */
export interface Invocation extends SimpleCommand {
  /** The program's usual name: `python` for `python3.12`, `docker` for `podman`. */
  tool: string;
  options: Options;
  /** Its operands: the verbs first, for a program that has them. */
  words: string[];
}

export function readInvocation(command: SimpleCommand): Invocation {
  let tool = getToolName(command.program);
  let { args } = command;
  if (tool === "docker") {
    const [verb, ...rest] = new Options(args, VALUED.get(tool), true).operands;
    if (verb === "compose") [tool, args] = ["docker-compose", rest];
  }
  // Here `-f` names a file before the verb, and means `--follow` after it.
  if (tool === "docker-compose") args = new Options(args, COMPOSE, true).operands;
  const options = new Options(args, VALUED.get(tool));
  let words = options.operands;
  if (tool === "cargo" && words[0]?.startsWith("+")) words = words.slice(1);
  if (tool === "yarn" && /^workspaces?$/.test(words[0] ?? "")) words = words.slice(2);
  return { ...command, tool, options, words };
}

/**
 * Builds a test that matches commands by their verbs. In a row, commas separate the choices and `*` is any one word.
 */
export function matchVerbs(rows: Record<string, string>): (command: Invocation) => boolean {
  const table = new Map<string, string[][]>();
  for (const [tools, choices] of Object.entries(rows)) {
    const phrases = choices.split(",").map((phrase) => phrase.split(/\s+/).filter(Boolean));
    for (const tool of tools.split(/\s+/)) table.set(tool, [...(table.get(tool) ?? []), ...phrases]);
  }
  const fits = (wanted: string, word?: string): boolean =>
    word !== undefined && (wanted === "*" || wanted.split("|").includes(word));
  return ({ tool, words }) =>
    table.get(tool)?.some((phrase) => phrase.every((wanted, index) => fits(wanted, words[index]))) ?? false;
}
