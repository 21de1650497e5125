import { entrySchema, z } from "@covey/contracts";

/** Compiling a schema costs about as much as this many checks without, so a short run never does it. */
const COMPILE_AFTER = 200;

/** For a schema of Covey's own that a large session uses at every step. Gives it compiled, once that pays. */
export function oftenChecked<Schema extends z.ZodType>(schema: Schema): () => Schema {
  let uses = 0;
  let current = schema;
  return () => {
    if (++uses === COMPILE_AFTER) current = z.compile(schema);
    return current;
  };
}

/** Most entries are of a few types, and only those get compiled. */
const BY_TYPE = new Map<unknown, () => z.ZodType>(
  entrySchema.options.map((schema) => [schema.shape.type.value, oftenChecked(schema)]),
);

/** What is wrong with the shape of an entry. */
export function entryIssues(entry: unknown): z.core.$ZodIssue[] {
  const ofType = BY_TYPE.get(Object(entry).type);
  if (ofType && z.validate(ofType(), entry, { jitless: true })) return [];
  return entrySchema.safeParse(entry, { jitless: true }).error?.issues ?? [];
}
