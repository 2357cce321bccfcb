// Defines the list of a task's artifacts. The list is stored as a blob, which an event names.
import * as z from "zod";
import { normaliseInsidePath } from "../base/paths/globs.js";

const artifactSchema = z.object({
  path: z.string().refine((file) => normaliseInsidePath(file) === file),
  bytes: z.number(),
  executable: z.boolean().optional(),
  /** The blob of the file's content, or else the reason why it was not kept. */
  blob: z.string().optional(),
  omitted: z.string().optional(),
});
export type Artifact = z.infer<typeof artifactSchema>;

export function parseArtifacts(list: string): Artifact[] {
  return z.array(artifactSchema).parse(JSON.parse(list));
}
