import { entrySchema, z } from "@covey/contracts";

/** Compiling a schema costs about as much as this many checks without, so a short run never does it. */
const COMPILE_AFTER = 2000;

/** For a schema of Covey's own that a large session uses at every step. Gives it compiled, once that pays. */
export function oftenChecked<Schema extends z.ZodType>(schema: Schema): () => Schema {
  let uses = 0;
  let current = schema;
  return () => {
    if (++uses === COMPILE_AFTER) current = z.compile(schema);
    return current;
  };
}

const currentEntrySchema = oftenChecked(entrySchema);

/** What is wrong with the shape of an entry. */
export function entryIssues(entry: unknown): z.core.$ZodIssue[] {
  if (z.validate(currentEntrySchema(), entry, { jitless: true })) return [];
  return entrySchema.safeParse(entry, { jitless: true }).error?.issues ?? [];
}
