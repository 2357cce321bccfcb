// This program runs one of the user's policies. It leads a process group, which ends when it does.
import { SourceMap, type SourceMapPayload, createRequire } from "node:module";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { suggest } from "../../src/base/text/suggest.js";
import { isRecord } from "../../src/documents/document.js";
import {
  type FromHost,
  HOOKS,
  type PolicyOutline,
  type Readers,
  type Request,
  STORED_FILE,
  type ToHost,
} from "./protocol.js";

const readings = new Map<number, (text?: string) => void>();
let lastReading = 0;
let sourceMap = "";
let policy: Record<string, unknown> = {};

const send = (message: FromHost): void => void process.send?.(message);

function askForFile(reader: keyof Readers, file: unknown): Promise<string | undefined> {
  return new Promise((resolve) => {
    if (typeof file !== "string") throw new TypeError(`${reader}() takes a path`);
    readings.set(++lastReading, resolve);
    send({ type: "read", reader, id: lastReading, path: file });
  });
}

const readers: Readers = {
  read: (file) => askForFile("read", file),
  readBase: (file) => askForFile("readBase", file),
};

async function load(code: string): Promise<PolicyOutline> {
  // Bundled CommonJS expects these.
  const commonJs = {
    require: createRequire(STORED_FILE),
    __filename: STORED_FILE,
    __dirname: path.dirname(STORED_FILE),
  };
  Object.assign(globalThis, commonJs);
  sourceMap = code.slice(code.lastIndexOf(",") + 1);
  const source = Buffer.from(`${code}//# sourceURL=${STORED_FILE}\n`).toString("base64");
  let { default: found } = (await import(`data:text/javascript;base64,${source}`)) as { default: unknown };
  if (isRecord(found) && found.__esModule) found = found.default;
  if (!isRecord(found) || typeof found.name !== "string" || found.name === "") {
    throw new Error("its default export must be an object with a `name`");
  }
  policy = found;
  const hooks = HOOKS.filter((hook) => policy[hook] !== undefined);
  const broken = hooks.find((hook) => typeof policy[hook] !== "function");
  if (broken) throw new Error(`its \`${broken}\` must be a function`);
  const stray = Object.keys(policy).find((key) => typeof policy[key] === "function");
  if (hooks.length === 0 && stray !== undefined) throw new Error(`"${stray}" is no hook. ${suggest(stray, HOOKS)}`);
  return { name: found.name, hooks };
}

/** Finds the line of the user's source that threw the error. */
function locateError({ stack = "" }: Error): string | undefined {
  const [, line, column] = new RegExp(`${STORED_FILE}:(\\d+):(\\d+)`).exec(stack) ?? [];
  if (line === undefined) return undefined;
  const map = new SourceMap(JSON.parse(Buffer.from(sourceMap, "base64").toString()) as SourceMapPayload);
  const entry = map.findEntry(Number(line) - 1, Number(column) - 1);
  return "originalSource" in entry ? `${entry.originalSource}:${entry.originalLine + 1}` : undefined;
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const message = error.message.replace(/data:text\/javascript\S*/g, "the policy");
  if (message.includes(path.dirname(STORED_FILE)))
    return `${message}. A run stores only what a policy imports: import its data, as .json or .txt`;
  const location = locateError(error);
  return location === undefined ? message : `${location}: ${message}`;
}

async function serve(request: Request): Promise<unknown> {
  if (request.type === "load") return load(request.code);
  const context = request.hook === "result" ? { ...request.facts, ...readers } : request.facts;
  return (policy[request.hook] as (context: object) => unknown).call(policy, context);
}

process.on("message", (message: ToHost) => {
  if (message.type === "file") {
    readings.get(message.id)?.(message.text);
    readings.delete(message.id);
    return;
  }
  serve(message)
    .then((value) => send({ type: "answer", value }))
    .catch((error: unknown) => send({ type: "failure", message: describe(error) }));
});
process.on("uncaughtException", (error) => send({ type: "failure", message: describe(error) }));
process.on("disconnect", () => process.kill(-process.pid, "SIGKILL"));
new Worker(new URL("./watchdog.js", import.meta.url), { workerData: Number(process.argv[2]) }).unref();
