import path from "node:path";
import { CannotGoOn } from "../../src/base/errors.js";
import { findProgram } from "../system/environment.js";

const CURE =
  "Install nats-server 2.9 or later (`apt-get install nats-server`, `brew install nats-server`, or a release from " +
  "https://github.com/nats-io/nats-server/releases), and put it on the PATH or name it in NATS_SERVER.";

export class MissingServer extends CannotGoOn {
  /** What to tell someone who knows already that the server was not found. */
  readonly advice: string;

  constructor(named: string | undefined) {
    super(`${named ? `NATS_SERVER names ${named}, which is no program` : "There is no nats-server"}. ${CURE}`);
    this.advice = named ? this.message : CURE;
  }
}

/** Finds the nats-server program. Debian puts it in /usr/sbin, which is not on a user's PATH. */
export function findServer(): string {
  const { NATS_SERVER: named, PATH = "" } = process.env;
  const file = named ? findProgram(named) : findProgram("nats-server", `${PATH}${path.delimiter}/usr/sbin`);
  if (file !== undefined) return path.resolve(file);
  throw new MissingServer(named);
}
