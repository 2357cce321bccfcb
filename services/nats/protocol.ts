// Defines the messages that a cluster sends in addition to those of a run.
import * as z from "zod";
import { eventData, objectId } from "../../src/events/schema.js";
import { RUN_ID } from "../../src/model/refs.js";
import { personDecisionSchema } from "../../src/protocol/decision.js";
import { type Role, SUBJECTS } from "../../src/protocol/messages.js";

export const ROLES: readonly Role[] = ["executor", "auditor"];

export const CLUSTER_SUBJECTS = {
  /** The leader offers jobs to one worker here. */
  offers: (role: Role, worker: string): string => `${SUBJECTS.work(role)}.${worker}`,
  /** Workers tell the leader here that they are alive, and which jobs they have. */
  presence: (role: Role): string => `presence.${role}`,
  /** Workers ask the leader here for the run's commits and blobs, and send their own. */
  repository: (role: Role): string => `site.${role}`,
  /** People's commands reach the leader here. No worker may publish on this subject. */
  leader: "desk",
};

const run = z.string().regex(RUN_ID);
const blob = z.string().regex(/^[0-9a-f]{64}$/);

const heldJobSchema = z.object({ run, id: z.number(), kind: z.string(), task: z.string().optional() });
export type HeldJob = z.infer<typeof heldJobSchema>;

/** Judging a proposal is quick, so it takes no slot and does not wait behind gates. */
export const needsSlot = ({ kind }: Pick<HeldJob, "kind">): boolean => kind !== "proposal";

export const presenceSchema = z.object({
  name: z.string().regex(/^[\w-]{1,200}$/),
  release: z.string(),
  host: z.string(),
  pid: z.number(),
  slots: z.number(),
  draining: z.boolean(),
  jobs: z.array(heldJobSchema),
});
export type Presence = z.infer<typeof presenceSchema>;
export const presenceReplySchema = z.object({ release: z.string() });

/** `lacks` names the program that the worker would need for the job. */
export const workerRefusalSchema = z.object({ accepted: z.literal(false), lacks: z.string().optional() });

export const memberSchema = presenceSchema
  .partial({ release: true, slots: true, draining: true, jobs: true })
  .extend({ role: z.enum(["orchestrator", "executor", "auditor"]), leader: z.boolean().optional() });
export type Member = z.infer<typeof memberSchema>;

/** A file in the object store, as the names of its pieces. */
export const piecesSchema = z.array(blob);
/** Git LFS files, by id. */
export const lfsFilesSchema = z.record(blob, piecesSchema);

export const repositoryRequestSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("describe") }),
  z.object({ type: z.literal("refs") }),
  z.object({ type: z.literal("fetch"), commits: z.array(objectId), known: z.array(objectId) }),
  z.object({ type: z.literal("lfs"), ids: z.array(blob) }),
  z.object({ type: z.literal("find"), run, ref: z.string() }),
  z.object({
    type: z.literal("publish"),
    run,
    ref: z.string(),
    commit: objectId,
    bundle: piecesSchema,
    lfs: lfsFilesSchema,
  }),
  z.object({ type: z.literal("get"), run, blob }),
  z.object({
    type: z.literal("put"),
    run,
    content: z.union([z.object({ base64: z.string() }), z.object({ pieces: piecesSchema })]),
  }),
]);
export type RepositoryRequest = z.infer<typeof repositoryRequestSchema>;

/** What a mirror must know of the repository that it mirrors. */
export const originSchema = z.object({
  id: z.string(),
  objectFormat: z.enum(["sha1", "sha256"]),
  settings: z.record(z.string(), z.string()),
  files: z.record(z.string().regex(/^(info\/)?\w+$/), z.string()),
  hasLfsFiles: z.boolean(),
});
export type RepositoryOrigin = z.infer<typeof originSchema>;

/** The inputs that people's commands may give a run. */
export const personInputSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("reload"), data: eventData["config.reloaded"] }),
  z.object({ type: z.literal("limits"), data: eventData["limits.changed"] }),
  z.object({ type: z.literal("decision"), decision: personDecisionSchema }),
]);

export const leaderRequestSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("members") }),
  /** This asks the leader to apply these inputs and go on with the run. */
  z.object({ type: z.literal("drive"), run, first: z.array(personInputSchema) }),
  /** The leader answers this when the run ends or waits, or after a while. */
  z.object({ type: z.literal("watch"), run }),
  /** Only the leader of `term` may take it. */
  z.object({ type: z.literal("decide"), run, term: z.string(), decision: z.unknown() }),
]);
export type LeaderRequest = z.infer<typeof leaderRequestSchema>;

export const UNSURE =
  "The cluster lost its leader just then, so the decision may or may not be recorded. Look with: countersign log";

export const membersReplySchema = z.object({ term: z.string(), members: z.array(memberSchema) });

/** `lacking` is a role of which the cluster has no worker. */
export const watchReplySchema = z.object({ driven: z.boolean(), lacking: z.array(z.string()) });
