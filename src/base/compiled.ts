import * as z from "zod";

const COMPILED_AFTER_USES = 50;
const known = new WeakMap<z.ZodType, { schema: z.ZodType; uses: number }>();

/** A schema for a hot path. Compiled, it is several times as fast, but compiling pays only once it is used often. */
export function hot<Schema extends z.ZodType>(schema: Schema): Schema {
  let entry = known.get(schema);
  if (!entry) known.set(schema, (entry = { schema, uses: 0 }));
  if (++entry.uses === COMPILED_AFTER_USES) entry.schema = z.compile(schema);
  return entry.schema as Schema;
}
