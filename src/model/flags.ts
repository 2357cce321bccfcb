import * as z from "zod";

/** The flags that shape a run. They are stored, so that the plan can be resolved again. */
export const flagsSchema = z
  .object({
    agent: z.string(),
    gate: z.string(),
    setup: z.string(),
    concurrency: z.number(),
    ledger: z.string(),
    only: z.array(z.string()),
    allowTbd: z.boolean(),
  })
  .partial();
export type Flags = z.infer<typeof flagsSchema>;
