// Stores a folder of plans as one text, so that a run can keep it as it keeps a single file.
import * as z from "zod";

const bundleSchema = z.object({
  folder: z.object({
    /** The text of each file, by its path in the folder. */
    files: z.record(z.string(), z.string()),
    /** The file that was named, if it was not the folder itself. */
    named: z.string().optional(),
  }),
});
export type PlanBundle = z.infer<typeof bundleSchema>["folder"];

/** No file that a user wrote starts with this. */
const BUNDLE_PREFIX = "\0countersign ";

export function serialiseBundle(folder: PlanBundle): string {
  return BUNDLE_PREFIX + JSON.stringify({ folder });
}

export function parseBundle(text: string): PlanBundle | undefined {
  return text.startsWith(BUNDLE_PREFIX)
    ? bundleSchema.parse(JSON.parse(text.slice(BUNDLE_PREFIX.length))).folder
    : undefined;
}
