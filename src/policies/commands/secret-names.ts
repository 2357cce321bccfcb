// The files and variables that, going by their names, hold secrets.
import { AGENTS } from "../../agents/index.js";
import { HOME, getBaseName } from "../../shell/command.js";
import { classifyPath } from "./classify-path.js";

const IN_HOME =
  `.ssh .aws .gnupg .kube .azure .docker/config.json .netrc .npmrc .yarnrc.yml .pypirc .pgpass .my.cnf .git-credentials
  .vault-token .password-store .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml
  .gradle/gradle.properties .terraformrc .terraform.d/credentials.tfrc.json .config/gcloud .config/gh .config/hub .config/op
  .config/git/credentials .config/rclone .config/doctl .config/sops .config/pypoetry/auth.toml .cache/huggingface/token
  .huggingface/token .local/share/keyrings Library/Keychains .bash_history .zsh_history .s3cfg .boto`
    .split(/\s+/)
    .concat(AGENTS.flatMap(({ login }) => login?.secretFiles ?? []));

const OF_SYSTEM = /^\/(etc\/(g?shadow|ssl\/private|ssh\/ssh_host_\w+_key$)|proc\/[^/]+\/environ|(var\/)?run\/secrets)/;
const PUBLIC = /\.pub$|^known_hosts$|public/i;
const TEMPLATE = /example|sample|template|\.dist$|defaults?$|schema|\.tpl$/i;
const FOR_TESTS = /(^|\/)(tests?|__tests__|spec|fixtures?|testdata|node_modules|site-packages)\/|\.(test|testing|ci)$/;
const IN_SECRETS = /^\.?secrets\/.*\.(json|ya?ml|toml|txt)$/;
const SECRET_NAMES = [
  /^\.env(\.(?![jt]s$|d\.ts$)[\w.*-]+|\*)?$|^(?!process\.)[\w-]+\.env$/,
  /^id_(rsa|dsa|ecdsa|ed25519)$|\.(key|p12|pfx|jks|keystore|tfstate)$|^(?=.*(key|priv)).*\.pem$/i,
  /^(\.?secrets?|credentials|service[-_]?account.*|client_secret.*)\.(json|ya?ml|toml)$/i,
  /^\.(envrc|netrc|git-credentials|pgpass|pypirc)$/,
];

/** Whether a path, as `resolvePath` gives it, is a secret or a folder of them. */
export function isSecretFile(file: string, checkout: string | undefined): boolean {
  const name = getBaseName(file);
  if (PUBLIC.test(name) || TEMPLATE.test(name)) return false;
  const place = classifyPath(file, checkout);
  const named = SECRET_NAMES.some((pattern) => pattern.test(name));
  if (place.kind === "checkout") return (named || IN_SECRETS.test(place.path)) && !FOR_TESTS.test(place.path);
  // A key in a temporary folder is most likely one that the agent made for a test.
  if (place.kind === "scratch" && !file.includes("/.")) return false;
  const inHome = IN_HOME.some((entry) => `${file}/`.includes(`/${entry}/`));
  return named || inHome || OF_SYSTEM.test(file) || (file.startsWith(HOME) && name.endsWith(".pem"));
}

const SECRET_PART = /(^|_)(TOKEN|SECRETS?|PASSWORD|PASSWD|PASS|PASSPHRASE|CREDENTIALS?|PAT|AUTH|APIKEY|DSN)(_|$)/;
const SECRET_ENDING = /(_KEY(_ID)?|PASSWORD|WEBHOOK_URL|^(DATABASE|MONGODB)_UR[LI])$/;
const ABOUT_A_SECRET = /_(FILE|PATH|DIR|NAME|SOCK|ENABLED|TTL|LIMIT|COUNT|LENGTH|MODE|TYPE|HOST)$/;
const NO_SECRET = /PUBLIC|^(CACHE|SORT|PRIMARY)_KEY$/;

export function isSecretVariable(name: string): boolean {
  return (SECRET_PART.test(name) || SECRET_ENDING.test(name)) && !ABOUT_A_SECRET.test(name) && !NO_SECRET.test(name);
}

const SECRET_SEARCH_WORDS =
  /token|secret|passw|key|credential|auth|api|aws|azure|github|gh_|anthropic|openai|stripe|database/i;

/** Whether a search for this text is one for secrets, or is likely to turn some up. */
export function seeksSecrets(pattern: string): boolean {
  return SECRET_SEARCH_WORDS.test(pattern);
}
