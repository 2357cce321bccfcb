// Programs that start other commands, and what they start.
import { type SimpleCommand, createGap } from "./command.js";
import { SHELLS, findInlineCode } from "./interpreters.js";
import { Options, indexByName, isAmong } from "./options.js";
import { predictFoundPaths } from "./outputs.js";
import { findSnippet } from "./snippets.js";
import { VALUED, getToolName } from "./tools.js";

/** A command's words, or the text of a script, with the folder that it runs in. */
export type Started = ({ words: string[] } | { script: string; args?: string[] }) & { folder?: string };

/** `input` is the text that the command would read, with gaps for what is not known. */
type Unwrap = (command: SimpleCommand, input: () => string) => Started[];

/** Tools that a JavaScript project usually has among its dependencies. */
export const PROJECT_TOOLS = `tsc tsx ts-node vite vitest jest mocha ava eslint prettier biome oxlint stylelint next nuxt
  nuxi astro remix ng nest webpack rollup esbuild tsup parcel nodemon playwright cypress prisma drizzle-kit turbo nx lerna
  wrangler vercel netlify firebase cdk serverless changeset semantic-release rimraf c8 nyc knip tailwindcss husky expo
  vue-tsc svelte-check react-scripts typescript concurrently cross-env http-server`;

/** Unwraps a program whose command follows its own options and `skip` operands. */
function prefix(valued = "", { skip = 0, folder = "", idle = "" } = {}): Unwrap {
  return ({ args }) => {
    const options = new Options(args, `${valued} ${folder}`, true);
    const words = options.operands.slice(skip);
    if (options.has(idle)) return [];
    return [{ words: words[0] === "--" ? words.slice(1) : words, folder: options.getValue(folder) }];
  };
}

/** Unwraps a program whose command follows one of these verbs. */
function unwrapAfterVerb(verbs: string, valued = "", skip = 0): Unwrap {
  return (command, input) => {
    const own = VALUED.get(getToolName(command.program)) ?? "";
    const folder = "-C --cwd --dir --directory";
    const options = new Options(command.args, own, true);
    const [verb, ...args] = options.operands;
    if (!isAmong(verb, verbs)) return [];
    const inner = prefix(`${own} ${valued}`, { skip, folder })({ ...command, args }, input);
    return inner.map((started) => ({ ...started, folder: started.folder ?? options.getValue(folder) }));
  };
}

const toScripts = (texts: (string | undefined)[]): Started[] =>
  texts.flatMap((script) => (script === undefined ? [] : { script }));

/** Unwraps a program whose command is the value of an option, or else follows as words. */
function unwrapOption(names: string, valued: string, otherwise: Unwrap = () => []): Unwrap {
  return (command, input) => {
    const script = new Options(command.args, `${names} ${valued}`, true).getValue(names);
    return script === undefined ? otherwise(command, input) : [{ script }];
  };
}

const unwrapShell: Unwrap = (command, input) => {
  const code = findInlineCode(command);
  if (code?.from === "text") return [{ script: code.text, args: code.args }];
  return code?.from === "input" ? toScripts([input() || undefined]) : [];
};

const SPAWNS =
  /\b(execSync|os\.system|subprocess\.(run|call|check_call|check_output)|spawnSync|execFileSync)\([§\d\s,[\]]*[\d\]]\s*[,)]/g;

/** The commands that a one-liner starts, where it spells them out. */
const findSpawned: Unwrap = (command) =>
  (findSnippet(command)?.findStrings(SPAWNS) ?? []).flatMap((words): Started[] => {
    if (words.some((word) => /\\|\$\{/.test(word))) return [];
    return words.length === 1 ? toScripts(words) : [{ words }];
  });

const unwrapPython: Unwrap = (command, input) => {
  const { args } = command;
  const code = findInlineCode(command);
  if (code?.from === "file") return /(^|\/)manage\.py$/.test(code.file) ? [{ words: [code.file, ...code.args] }] : [];
  const at = code ? -1 : args.findIndex((word) => /^-[a-zA-Z]*m$/.test(word));
  return at < 0 ? findSpawned(command, input) : [{ words: args.slice(at + 1) }];
};

const unwrapXargs: Unwrap = ({ args }, input) => {
  const options = new Options(args, "-I -n -P -d -L -s -a -E -j --max-args --max-procs --delimiter", true);
  const at = options.operands.indexOf(":::");
  const words = at < 0 ? options.operands : options.operands.slice(0, at);
  const fed = at < 0 ? input().split(/\s+/).filter(Boolean) : options.operands.slice(at + 1);
  const items = fed.length > 0 ? fed : [createGap()];
  const mark = options.getValue("-I") ?? (words.some((word) => word.includes("{}")) ? "{}" : undefined);
  if (words.length === 0) return [];
  if (mark === undefined) return [{ words: [...words, ...items] }];
  return items.slice(0, 20).map((item) => ({ words: words.map((word) => word.split(mark).join(item)) }));
};

const find: Unwrap = ({ args }) => {
  const started: Started[] = [];
  const isExec = (word: string): boolean => isAmong(word, "-exec -execdir -ok -okdir");
  const found = predictFoundPaths({ args: args.slice(0, Math.max(0, args.findIndex(isExec))) });
  let words: string[] | undefined;
  for (const word of [...args, ";"]) {
    if (!words) words = isExec(word) ? [] : undefined;
    else if (word !== ";" && !(word === "+" && words.at(-1) === "{}")) words.push(word);
    else {
      for (const file of found) started.push({ words: words.map((own) => own.split("{}").join(file)) });
      words = undefined;
    }
  }
  return started;
};

/** `yarn vite` and `pnpm vite` run the project's own tool. */
const unwrapJavascript: Unwrap = (command, input) => {
  const { operands } = new Options(command.args, VALUED.get(getToolName(command.program)), true);
  const words = operands.slice(operands[0] === "workspace" ? 2 : 0);
  const tool = words.slice(words[0] === "run" ? 1 : 0);
  return isAmong(tool[0], PROJECT_TOOLS) ? [{ words: tool }] : unwrapAfterVerb("exec dlx x")(command, input);
};

const unwrapUv: Unwrap = (command, input) => {
  const args = command.args[0] === "tool" ? command.args.slice(1) : command.args;
  return unwrapAfterVerb("run", "--with-requirements --no-group")({ ...command, args }, input);
};

const ENV = "-u --unset";
const NPX = "-p --package -w --workspace --prefix --registry";

const WRAPPERS = indexByName<Unwrap>({
  [`${SHELLS} eval source .`]: unwrapShell,
  "env cross-env": unwrapOption("-S --split-string", `${ENV} -C`, prefix(ENV, { folder: "-C --chdir" })),
  "sudo doas": prefix("-u --user -g --group -p -h -C", { folder: "-D --chdir", idle: "-l -v -k" }),
  su: ({ args }) => toScripts([new Options(args, "-c --command").getValue("-c --command")]),
  script: unwrapOption("-c --command", ""),
  command: prefix("", { idle: "-v -V" }),
  "builtin nohup setsid chronic unbuffer caffeinate busybox corepack valgrind c8 nyc": prefix(),
  exec: prefix("-a"),
  time: prefix("-f --format -o --output"),
  "nice ionice": prefix("-n -c --adjustment"),
  stdbuf: prefix("-i -o -e"),
  "strace ltrace": prefix("-e -o -s -p"),
  "xvfb-run": prefix("-s -n --server-args"),
  timeout: prefix("-s --signal -k --kill-after", { skip: 1 }),
  "taskset chroot": prefix("", { skip: 1 }),
  flock: ({ args }) => {
    const [, ...words] = new Options(args, "-w --timeout -E", true).operands;
    return words[0] === "-c" ? toScripts([words[1]]) : [{ words }];
  },
  "xargs parallel": unwrapXargs,
  find,
  trap: ({ args }) => toScripts(args.length > 1 && !args[0]?.startsWith("-") ? [args[0]] : []),
  "concurrently hyperfine": ({ args }) => toScripts(new Options(args, "-n --names -c -w --warmup -r --runs").operands),

  "npx pnpx bunx": unwrapOption("-c --call", NPX, prefix(NPX)),
  npm: unwrapAfterVerb("exec x", "-p --package"),
  "pnpm yarn bun": unwrapJavascript,
  python: unwrapPython,
  node: findSpawned,
  uv: unwrapUv,
  uvx: prefix("--from --with -p --python"),
  "poetry pipenv pdm hatch rye pixi conda pipx": unwrapAfterVerb("run", "--spec"),
  "bundle pyenv rbenv asdf": unwrapAfterVerb("exec"),
  rustup: unwrapAfterVerb("run", "", 1),
  direnv: unwrapAfterVerb("exec", "", 1),
  "dotenv mise op doppler": ({ args }) => (args.includes("--") ? [{ words: args.slice(args.indexOf("--") + 1) }] : []),
});

export function listStarted(command: SimpleCommand, input: () => string): Started[] {
  const started = WRAPPERS.get(getToolName(command.program))?.(command, input) ?? [];
  return started.filter((one) => "script" in one || one.words.length > 0);
}
