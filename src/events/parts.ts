// The pieces that several events, messages and decisions share.
import * as z from "zod";
import { findingSchema } from "../model/findings.js";

export const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);

/** A job is named by the `seq` of the event that ordered it. */
export const job = z.number();

/** Who did a job, and how long it took. */
export const jobInfo = { job, worker: z.string(), ms: z.number() };

/** Tells the orchestrator to keep an attempt's work under a ref. */
export const keep = z.string().optional();

/** The plan's file, and the blob of its text. */
export const sourceSchema = z.object({
  file: z.string(),
  format: z.string(),
  blob: z.string(),
  /** The file's path in the repository, if it lies there. It is guarded, and found again when the repository moves. */
  path: z.string().optional(),
});

/** Work that is validated in place of an agent's. */
export const suppliedSchema = z.object({
  /**
   * Where the work came from: a person made it, a fork carried it over, or it has landed and an amendment calls for new
   * evidence.
   */
  origin: z.enum(["person", "fork", "amendment"]),
  /** One commit on `base`. Absent when there is no change, and only the gate is run. */
  change: z.object({ base: objectId, commit: objectId }).optional(),
  /** The blob that lists its artifacts. */
  artifacts: z.string().optional(),
  /** The task whose work landed just before it, in the run that it was carried over from. */
  after: z.string().optional(),
});
export type Supplied = z.infer<typeof suppliedSchema>;

/** Who made a task's work, and what they and the auditor said of it. */
export const creditSchema = z.object({
  agent: z.string().optional(),
  models: z.array(z.string()),
  /** Where the work came from, if not from an agent or the task's `run` command. */
  supplied: suppliedSchema.shape.origin.optional(),
  /** For commits that `adopt` took in: the last of them, and their authors' names. */
  adopted: z.object({ commit: objectId, authors: z.array(z.string()) }).optional(),
  summary: z.string(),
  concerns: z.array(z.string()),
  warnings: z.array(findingSchema),
});
export type Credit = z.infer<typeof creditSchema>;
