// The leader's side of `mirror.ts`. It sends commits and blobs to workers, and receives theirs.
import os from "node:os";
import { BadInput, CannotGoOn } from "../../src/base/errors.js";
import { nameRunBranch } from "../../src/model/refs.js";
import { serveLongRequests } from "../bus/long-requests.js";
import { listCopiedRefs } from "../git/copied-refs.js";
import { describeOrigin } from "../git/git-directory.js";
import { updateRef } from "../git/refs.js";
import { type Repository, resolveCommit } from "../git/repository.js";
import { FileBlobs } from "../log/file-blobs.js";
import type { Blobs } from "../log/log.js";
import { getPieces, putInPieces } from "../log/pieces.js";
import { RunStore } from "../log/store.js";
import type { Connection } from "../nats/connection.js";
import { CLUSTER_SUBJECTS, ROLES, type RepositoryRequest, repositoryRequestSchema } from "../nats/protocol.js";
import {
  findMissingCommits,
  hasLfsFiles,
  receiveBundle,
  receiveLfsFiles,
  sendBundle,
  sendLfsFiles,
} from "./transfer.js";

export const identifyRepository = ({ gitDir }: Repository): string => `${os.hostname()}:${gitDir}`;

/** Serves workers until the returned function is called. */
export function serveRepository({ bus, stores }: Connection, repository: Repository): () => void {
  const leaving = ROLES.map((role) =>
    serveLongRequests(bus, CLUSTER_SUBJECTS.repository(role), (body) =>
      answer(repository, stores[role], repositoryRequestSchema.parse(body)),
    ),
  );
  return () => leaving.forEach((leave) => leave());
}

async function answer(repository: Repository, transit: Blobs, request: RepositoryRequest): Promise<unknown> {
  const { git, gitDir } = repository;
  if (request.type === "describe")
    return {
      id: identifyRepository(repository),
      ...(await describeOrigin(repository)),
      hasLfsFiles: await hasLfsFiles(repository),
    };
  if (request.type === "refs") return putInPieces(transit, Buffer.from(JSON.stringify(await listCopiedRefs(gitDir))));
  if (request.type === "lfs") return sendLfsFiles(repository, request.ids, transit);
  if (request.type === "fetch") {
    const [missing] = await findMissingCommits(repository, request.commits);
    if (missing !== undefined) throw new CannotGoOn(`The repository has no commit ${missing}.`);
    return sendBundle(repository, request, transit);
  }
  const { run } = request;
  const blobs = new FileBlobs(new RunStore(gitDir).find(run).blobs);
  switch (request.type) {
    case "get":
      return putInPieces(transit, await blobs.get(request.blob));
    case "put": {
      const { content } = request;
      return blobs.put(
        "pieces" in content ? await getPieces(transit, content.pieces) : Buffer.from(content.base64, "base64"),
      );
    }
    case "find":
      return (await resolveCommit(git, requireWorkerRef(run, request.ref))) ?? null;
    case "publish": {
      const { commit, bundle, lfs } = request;
      const ref = requireWorkerRef(run, request.ref);
      await receiveBundle(repository, bundle, transit);
      await receiveLfsFiles(repository, lfs, transit);
      // A ref must never name a commit whose objects are incomplete (I1).
      await git.run(["rev-list", "--objects", "--quiet", `${commit}^{commit}`, `^refs/heads/${nameRunBranch(run)}`]);
      return updateRef(git, ref, commit);
    }
  }
}

/**
 * Workers may use only the run's refs that start with an underscore. That excludes branches, and work kept for people.
 */
function requireWorkerRef(run: string, ref: string): string {
  if (new RegExp(`^refs/countersign/${run}/_[a-z]+(/[\\w-]+)+$`).test(ref)) return ref;
  throw new BadInput(`A worker may not use the ref ${ref}.`);
}
