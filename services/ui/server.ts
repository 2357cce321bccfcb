// The dashboard's server. It listens on loopback, and answers only requests that have its token, its host name and its
// origin.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { BadInput, CannotGoOn, describeError, getErrorCode } from "../../src/base/errors.js";
import { computeSha256 } from "../../src/base/hash.js";
import { makePrintable } from "../../src/base/text/escape.js";
import { Api } from "./api.js";
import { takeChoice } from "./decisions.js";
import { buildPageDocument } from "./document.js";
import type { RunSource } from "./run-source.js";

const HOST = "127.0.0.1";
const BODY_BYTES = 256 * 1024;
const TOKEN_WANTED = "Open the address that `countersign ui` printed, token and all.";

export interface Dashboard {
  url: string;
  close: () => void;
}

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Checks a request's host, origin and token, and returns its address. */
function admit({ headers, method, url = "/", socket }: http.IncomingMessage, token: string): URL {
  const port = socket.localPort === 80 ? "" : `:${socket.localPort}`;
  const host = headers.host?.toLowerCase();
  if (host !== `${HOST}${port}` && host !== `localhost${port}`) throw new Refusal(403, `Ask for ${HOST}${port}.`);
  const origin = `http://${host}`;
  if (headers.origin === undefined ? method !== "GET" : headers.origin !== origin) {
    throw new Refusal(403, "Only the dashboard's own page may ask.");
  }
  if (!url.startsWith("/")) throw new Refusal(400, "Ask for a path.");
  const address = new URL(`${origin}${url}`);
  // The token is not kept in a cookie, because a browser would send that to every other port of this host.
  const given = /^Bearer (.*)/.exec(headers.authorization ?? "")?.[1] ?? address.searchParams.get("token") ?? "";
  if (!timingSafeEqual(Buffer.from(computeSha256(given)), Buffer.from(computeSha256(token))))
    throw new Refusal(401, TOKEN_WANTED);
  return address;
}

async function readJsonBody(request: http.IncomingMessage): Promise<unknown> {
  if (!(Number(request.headers["content-length"]) <= BODY_BYTES)) {
    throw new Refusal(413, `Send at most ${BODY_BYTES} bytes, and say how many.`);
  }
  const text = Buffer.concat(await request.toArray()).toString();
  try {
    return JSON.parse(text);
  } catch {
    throw new BadInput("Send JSON.");
  }
}

/** Writes JSON for the page, without terminal escapes or the marks that reorder text. */
function formatPageJson(value: unknown): string {
  return JSON.stringify(value, (_key, one: unknown) => (typeof one === "string" ? makePrintable(one) : one));
}

function chooseStatus(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  return error instanceof BadInput ? 400 : error instanceof CannotGoOn ? 409 : 500;
}

export async function serveDashboard(source: RunSource, port: number): Promise<Dashboard> {
  const token = randomBytes(24).toString("base64url");
  const { html, policy } = buildPageDocument();
  const api = new Api(source);
  const always = {
    "content-security-policy": policy,
    "cache-control": "no-store",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
  };

  async function reply(request: http.IncomingMessage): Promise<[type: string, body: string]> {
    const { pathname, searchParams } = admit(request, token);
    const route = `${request.method} ${pathname}`;
    if (route === "GET /") return ["text/html", html];
    if (route === "POST /api/decision")
      return ["application/json", formatPageJson(await takeChoice(api, await readJsonBody(request)))];
    const answer = route.startsWith("GET /api/") ? await api.answer(pathname.slice(5), searchParams) : undefined;
    if (answer === undefined) throw new Refusal(404, "There is nothing here.");
    return ["application/json", formatPageJson(answer)];
  }

  const server = http.createServer((request, response) => {
    const send = (status: number, type: string, body: string): void =>
      void response.writeHead(status, { ...always, "content-type": `${type}; charset=utf-8` }).end(body);
    reply(request).then(
      ([type, body]) => send(200, type, body),
      (error) => send(chooseStatus(error), "text/plain", makePrintable(describeError(error))),
    );
  });
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    throw new BadInput(
      `--port ${port} cannot be used (${getErrorCode(error)}). Choose another, or leave it out for a free one.`,
    );
  }
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: () => server.close().closeAllConnections(),
  };
}
