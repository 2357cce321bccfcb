import * as z from "zod";

/**
 * What a change does to one test, as read from the source. A `lost` test has its old path and line. `was` and `now` are
 * the first assertion that differs.
 */
export const testEditSchema = z.object({
  kind: z.enum(["added", "changed", "lost"]),
  name: z.string(),
  path: z.string(),
  line: z.number(),
  was: z.string().optional(),
  now: z.string().optional(),
});
export type TestEdit = z.infer<typeof testEditSchema>;
