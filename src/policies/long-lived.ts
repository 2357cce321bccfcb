import { isAmong } from "../shell/options.js";
import { type Invocation, matchVerbs } from "../shell/tools.js";
import { type CommandCheck, type CommandLine, defineCommandRule, isDryRun, matchByTool } from "./commands/rule.js";
import { HARMLESS_PARTS, findProgramFile, listScriptTargets, splitScriptName } from "./commands/scripts.js";
import { findUnknownToolVerb } from "./commands/unknown-tools.js";

const serves = matchVerbs({
  "next nuxt nuxi astro remix gatsby svelte-kit docusaurus vitepress eleventy react-scripts vue-cli-service ng nest expo react-native storybook webpack rsbuild wrangler vercel netlify":
    "dev|develop|start|serve|preview|s",
  "vite vitest parcel tsx cargo dotnet gulp": "watch",
  "vite vitest": "dev|serve|preview",
  cypress: "open",
  playwright: "show-report|codegen|open",
  "prisma drizzle-kit": "studio",
  firebase: "serve|emulators:start",
  django: "runserver|runserver_plus|testserver",
  "flask streamlit litestar quart chainlit caddy": "run",
  fastapi: "dev|run",
  "mkdocs jekyll hugo mdbook trunk zola ollama dx": "serve|server",
  jupyter: "lab|notebook|server",
  "celery rq": "worker|beat, * worker|beat",
  mlflow: "ui|server",
  rails: "server|s",
  php: "artisan serve",
  mix: "phx.server",
  "mvn gradle": "spring-boot:run|bootRun|quarkus:dev",
  sam: "local start-api|start-lambda",
  cargo: "leptos|tauri watch|dev|serve",
  tauri: "dev",
  kubectl: "port-forward|proxy",
  "docker docker-compose": "attach|events|watch",
  gh: "run watch",
  "skaffold tilt": "dev|up",
  [`nodemon node-dev ts-node-dev http-server live-server serve json-server browser-sync webpack-dev-server http.server
    SimpleHTTPServer uvicorn gunicorn hypercorn daphne waitress-serve sphinx-autobuild tensorboard jupyter-lab ptw
    pytest-watch watchmedo watchexec entr fswatch chokidar onchange air reflex bacon cargo-watch redis-server mongod postgres
    mysqld nats-server ngrok dockerd smtpd aiosmtpd puma watch htop btop vi vim nvim nano emacs`]: "",
});

/** With one of these options, a program that would keep running does one thing and ends. */
const ONCE = /^--(check(-config)?|version|help|once|batch|self-?test|smoke-test)$/;

const keepsRunning = matchByTool({
  vite: ({ words }) => !isAmong(words[0], "build optimize"),
  parcel: ({ words }) => words[0] !== "build",
  "tsc rollup babel vitest tsup mocha sass tailwindcss webpack ava vue-tsc kubectl": ({ options }) => options.has("-w"),
  "vitest playwright": ({ args }) => args.includes("--ui") || args.includes("--debug"),
  "tail journalctl": ({ options }) => options.has("-f -F --follow") && !options.has("--pid"),
  pytest: ({ options }) => options.has("-f --looponfail"),
  "node bun deno tsx debugpy": ({ options }) => options.has("--hot --inspect-brk --inspect-wait --wait-for-client"),
  "go godoc": ({ options }) => options.has("-http"),
  esbuild: ({ options }) => options.has("--serve --servedir"),
  gradle: ({ options }) => options.has("--continuous"),
  nginx: ({ options }) => !options.has("-t -T -s"),
  php: ({ options }) => options.has("-S"),
  "nc ncat netcat": ({ options }) => options.has("-l"),
  inotifywait: ({ options }) => options.has("-m --monitor"),
  top: ({ options }) => !options.has("-n -l"),
  "ping tcpdump": ({ options }) => !options.has("-c -w"),
  sleep: ({ words: [time = ""] }) =>
    /^inf|\d[hd]$/.test(time) || parseFloat(time) * (time.endsWith("m") ? 60 : 1) >= 1800,
  "docker-compose": ({ words, options }) =>
    words[0] === "up" && !options.has("--abort-on-container-exit --exit-code-from --no-start"),
});

const follows = matchByTool({
  "docker docker-compose kubectl aws": ({ words, options }) =>
    (words.includes("logs") && options.has("-f --follow")) || (words[0] === "stats" && !options.has("--no-stream")),
});

/** For these programs, `--watch` is only text to search for or to print. */
const TEXT_PROGRAMS = "grep rg ag echo printf git sed awk jq man";

function watches({ tool, args, wraps }: Invocation): boolean {
  if (wraps || isAmong(tool, TEXT_PROGRAMS)) return false;
  return args.some((word, index) => /^--watch(All|-all|-path=.*|=true)?$/.test(word) && args[index + 1] !== "false");
}

const servesByVerb = (command: Invocation): boolean =>
  isAmong(findUnknownToolVerb(command), "serve watch runserver listen tunnel");

function isNamedAsServer(command: Invocation): boolean {
  const target = listScriptTargets(command)
    .map(splitScriptName)
    .some(
      (parts) =>
        parts.includes("watch") ||
        (parts.some((part) => isAmong(part, "dev start serve server runserver preview storybook")) &&
          !parts.some((part) => isAmong(part, `${HARMLESS_PARTS} deploy db`))),
    );
  return (
    target || /^((dev|run|start|http|api|web)[-_]?)?(server|serve)$|^(dev|watch)$/.test(findProgramFile(command) ?? "")
  );
}

const detaches = matchByTool({
  "setsid nohup disown daemonize at crond": () => true,
  tmux: ({ words }) => isAmong(words[0] ?? "new", "new new-session new-window attach split-window"),
  screen: ({ options }) => !options.has("-ls -list -X"),
  "pm2 forever systemctl pg_ctl minikube supabase colima": ({ words }) =>
    words.some((word) => isAmong(word, "start restart enable")),
  "service brew": ({ words }) => isAmong(words[1], "start restart"),
  "docker docker-compose": ({ words: [verb, image = ""], args }) => {
    // What follows the image is the container's own command.
    const own = verb === "run" ? args.slice(0, args.indexOf(image)) : args;
    return (
      verb === "start" ||
      (verb === "container" && image === "start") ||
      (isAmong(verb, "run up") && own.some((word) => /^(-[it]*d[itp]*|--detach|--wait)$/.test(word)))
    );
  },
});

const isTimed = ({ wrappers }: Invocation): boolean => wrappers.some((program) => isAmong(program, "timeout gtimeout"));

function runsLater(line: CommandLine, command: Invocation, programs: string): boolean {
  const after = line.invocations.slice(line.invocations.indexOf(command) + 1);
  const trapped = line.invocations.filter(({ wrappers }) => wrappers.includes("trap"));
  return [...after, ...trapped].some(({ tool }) => isAmong(tool, programs));
}

/** Whether a later command of the line stops it, as in `docker compose up -d && npm test; docker compose down`. */
function isStoppedLater(command: Invocation, line: CommandLine): boolean {
  return line.invocations
    .slice(line.invocations.indexOf(command) + 1)
    .some(({ tool, words }) => tool === command.tool && words.some((word) => isAmong(word, "down stop kill-session")));
}

/** Whether the command runs under `timeout`, or in the background of a line that later stops it. */
function isBounded(command: Invocation, line: CommandLine): boolean {
  return (
    isTimed(command) || command.tool === "timeout" || (command.background && runsLater(line, command, "kill pkill"))
  );
}

const checkNeverEnds: CommandCheck = (command, line) => {
  const once =
    command.args.some((word) => ONCE.test(word)) ||
    (isAmong(command.tool, "vi vim nvim") && command.options.has("-c -es"));
  const lasts = [serves, keepsRunning, follows, watches, servesByVerb, isNamedAsServer].some((test) => test(command));
  if (lasts && !once && !isDryRun(command) && !isBounded(command, line) && !detaches(command))
    return "keeps running until it is stopped";
  return command.endless && !isBounded(command, line) && "is in a loop that never ends";
};

const outlives: CommandCheck = (command, line) =>
  detaches(command) &&
  !isDryRun(command) &&
  !(command.background && runsLater(line, command, "kill")) &&
  !isStoppedLater(command, line) &&
  "starts a process that outlives it";

const checkLeftBehind: CommandCheck = (command, line) =>
  command.background &&
  !isBounded(command, line) &&
  !runsLater(line, command, "wait") &&
  "is left running in the background";

export const longLived = defineCommandRule({
  name: "long-lived",
  advice:
    "Run the form that ends by itself, put `timeout SECONDS` before it, or start it with `&` and `kill` it in the same command.",
  expected: "a command that ends",
  checks: [outlives, checkNeverEnds, checkLeftBehind],
});
