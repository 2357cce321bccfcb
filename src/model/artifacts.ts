// A task's artifacts, as the blob that an event names lists them.
import * as z from "zod";
import { insidePath } from "../base/paths/globs.js";

const artifactSchema = z.object({
  path: z.string().refine((file) => insidePath(file) === file),
  bytes: z.number(),
  executable: z.boolean().optional(),
  /** Its content, or else why that was not kept. */
  blob: z.string().optional(),
  omitted: z.string().optional(),
});
export type Artifact = z.infer<typeof artifactSchema>;

export function parseArtifacts(list: string): Artifact[] {
  return z.array(artifactSchema).parse(JSON.parse(list));
}
