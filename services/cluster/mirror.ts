// Provides workspaces to a worker that shares no disk with the repository. It keeps a bare mirror in its cache folder.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { CannotGoOn } from "../../src/base/errors.js";
import { computeSha256 } from "../../src/base/hash.js";
import { objectId } from "../../src/events/schema.js";
import type { Role } from "../../src/protocol/messages.js";
import { sendLongRequest } from "../bus/long-requests.js";
import { findCacheRoot } from "../checkouts/folders.js";
import { CheckoutPool } from "../checkouts/pool.js";
import { writeCopiedRefs } from "../git/copied-refs.js";
import { writeBareDirectory } from "../git/git-directory.js";
import { Git } from "../git/git.js";
import type { Repository } from "../git/repository.js";
import type { Blobs } from "../log/log.js";
import { getPieces, putInPieces } from "../log/pieces.js";
import type { Connection } from "../nats/connection.js";
import {
  CLUSTER_SUBJECTS,
  type RepositoryOrigin,
  type RepositoryRequest,
  lfsFilesSchema,
  originSchema,
  piecesSchema,
} from "../nats/protocol.js";
import { TIMING } from "../system/clock.js";
import { readIfThere, writeDurably } from "../system/durable.js";
import type { Workspace } from "../worker/workspace.js";
import {
  findMissingCommits,
  hasLfsFiles,
  listLfsFiles,
  receiveBundle,
  receiveLfsFiles,
  sendBundle,
  sendLfsFiles,
} from "./transfer.js";

/** A fetch names up to this many commits that the mirror has, so that the leader can leave their history out. */
const KNOWN_COMMITS = 32;
/** A blob below this size is sent within the request, which saves the object store's round trips. */
const INLINE_BYTES = 64 << 10;
/** The refs' commits are fetched in groups of this size, so that each request fits in a message. */
const REFS_PER_FETCH = 5000;

const refsSchema = z.array(z.object({ id: objectId, name: z.string().startsWith("refs/"), target: z.string() }));

export class Mirror {
  readonly #repository: Repository;
  readonly #checkouts: CheckoutPool;
  readonly #knownFile: string;
  /** The commits whose LFS files are here, if the repository has any. */
  #withLfsFiles?: Set<string>;
  /** The runs for which the user's refs have been copied. */
  readonly #runsWithRefs = new Set<string>();
  #fetching: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly connection: Connection,
    readonly role: Role,
    origin: RepositoryOrigin,
    root: string,
  ) {
    const { id, objectFormat } = origin;
    // Each role has its own mirror, so that an auditor reads no object that an executor on this machine wrote (I7).
    const locate = (part: string): string =>
      path.join(findCacheRoot(), `mirror-${part}-${computeSha256(id).slice(0, 12)}`);
    const folder = locate(role);
    const gitDir = path.join(folder, "repository");
    this.#repository = { root, gitDir, objectFormat, git: new Git(gitDir, { GIT_DIR: gitDir }) };
    this.#checkouts = new CheckoutPool(this.#repository, folder, locate("setup"));
    this.#knownFile = path.join(gitDir, "known");
    this.#describe(origin);
  }

  /** Waits for a leader. `root` is where this worker's own `copy` and `link` files are. */
  static async open(connection: Connection, role: Role, root: string, meanwhile: () => void): Promise<Mirror> {
    const patience = { patienceMs: Infinity, meanwhile };
    const origin = await sendLongRequest(
      connection.bus,
      CLUSTER_SUBJECTS.repository(role),
      { type: "describe" },
      patience,
    );
    return new Mirror(connection, role, originSchema.parse(origin), root);
  }

  #describe(origin: RepositoryOrigin): void {
    writeBareDirectory(this.#repository.gitDir, origin);
    if (origin.hasLfsFiles) this.#withLfsFiles ??= new Set();
  }

  #ask(request: RepositoryRequest): Promise<unknown> {
    const patienceMs = TIMING.orphanBeats * TIMING.beatMs;
    return sendLongRequest(this.connection.bus, CLUSTER_SUBJECTS.repository(this.role), request, { patienceMs });
  }

  #listKnownCommits(): string[] {
    return (readIfThere(this.#knownFile) ?? "").split("\n").filter((line) => objectId.safeParse(line).success);
  }

  async #fetch(run: string, commits: readonly string[]): Promise<void> {
    if (commits.length === 0) return;
    // The cache folder may have been deleted.
    if (!fs.existsSync(this.#knownFile)) for (const had of [this.#withLfsFiles, this.#runsWithRefs]) had?.clear();
    if (!fs.existsSync(this.#knownFile) || (await findMissingCommits(this.#repository, commits)).length > 0)
      await this.#runInTurn(() => this.#download(commits));
    if (!this.#runsWithRefs.has(run)) await this.#runInTurn(() => this.#downloadRefs(run));
    for (const commit of commits)
      if (this.#withLfsFiles?.has(commit) === false) await this.#runInTurn(() => this.#downloadLfsFiles(commit));
  }

  /** Runs one download at a time. Otherwise each of a new worker's first jobs would download the whole history. */
  #runInTurn(download: () => Promise<void>): Promise<void> {
    const done = this.#fetching.then(download);
    this.#fetching = done.catch(() => {});
    return done;
  }

  async #downloadRefs(run: string): Promise<void> {
    if (this.#runsWithRefs.has(run)) return;
    const pieces = piecesSchema.parse(await this.#ask({ type: "refs" }));
    const refs = refsSchema.parse(JSON.parse(String(await getPieces(this.connection.stores[this.role], pieces))));
    const ids = [...new Set(refs.map(({ id }) => id))];
    // The first group may be empty, because a download also brings the repository's settings up to date.
    for (let at = 0; at <= ids.length; at += REFS_PER_FETCH) await this.#download(ids.slice(at, at + REFS_PER_FETCH));
    writeCopiedRefs(this.#repository.gitDir, refs, writeDurably);
    this.#runsWithRefs.add(run);
  }

  async #downloadLfsFiles(commit: string): Promise<void> {
    const { absent: ids } = await listLfsFiles(this.#repository, ["--no-walk", commit]);
    const files = ids.length === 0 ? {} : lfsFilesSchema.parse(await this.#ask({ type: "lfs", ids }));
    await receiveLfsFiles(this.#repository, files, this.connection.stores[this.role]);
    this.#withLfsFiles?.add(commit);
  }

  async #download(commits: readonly string[]): Promise<void> {
    this.#describe(originSchema.parse(await this.#ask({ type: "describe" })));
    const noted = this.#listKnownCommits();
    const missing = await findMissingCommits(this.#repository, [...new Set([...commits, ...noted])]);
    const wanted = commits.filter((commit) => missing.includes(commit));
    if (wanted.length === 0) return;
    const known = noted.filter((commit) => !missing.includes(commit));
    const bundle = piecesSchema.parse(await this.#ask({ type: "fetch", commits: wanted, known }));
    await receiveBundle(this.#repository, bundle, this.connection.stores[this.role]);
    fs.writeFileSync(this.#knownFile, [...wanted, ...known].slice(0, KNOWN_COMMITS).join("\n"));
  }

  getWorkspace(run: string): Workspace {
    const repository = this.#repository;
    const transit = this.connection.stores[this.role];
    const blobs: Blobs = {
      put: async (text) => {
        const bytes = Buffer.from(text);
        const content =
          bytes.length <= INLINE_BYTES
            ? { base64: bytes.toString("base64") }
            : { pieces: await putInPieces(transit, bytes) };
        return z.string().parse(await this.#ask({ type: "put", run, content }));
      },
      get: async (blob) => {
        const content = await getPieces(transit, piecesSchema.parse(await this.#ask({ type: "get", run, blob })));
        if (computeSha256(content) !== blob) throw new CannotGoOn(`The blob ${blob} arrived damaged.`);
        return content;
      },
    };
    return {
      repository,
      checkouts: this.#checkouts,
      blobs,
      fetch: (commits) => this.#fetch(run, commits),
      publish: async (ref, commit) => {
        const bundle = await sendBundle(repository, { commits: [commit], known: this.#listKnownCommits() }, transit);
        const added = (await hasLfsFiles(repository)) ? (await listLfsFiles(repository, [`${commit}^!`])).there : [];
        const lfs = await sendLfsFiles(repository, added, transit);
        await this.#ask({ type: "publish", run, ref, commit, bundle, lfs });
      },
      find: async (ref) => {
        const commit = objectId.nullable().parse(await this.#ask({ type: "find", run, ref }));
        if (commit !== null) await this.#fetch(run, [commit]);
        return commit ?? undefined;
      },
    };
  }
}
