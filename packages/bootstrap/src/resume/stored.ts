// What the root's log says of how a session was started.
import { type AgentSpec, CoveyError, defineNote, type Paths, type Store } from "@covey/contracts";
import { logPages } from "@covey/internal";
import { z } from "zod";
import { guardSchema } from "./guards.js";
import { type Kept, mayHoldSecret, storable } from "./kept.js";
import { seal } from "./seal.js";

const startSchema = z.object({
  /** Where the paths below were true. */
  cwd: z.string(),
  projectRoot: z.string(),
  options: z.record(z.string(), z.unknown()),
  /** The options that may hold a secret. */
  sealed: z.record(z.string(), z.string()),
  guards: z.array(guardSchema),
  /** The project was trusted, and had hooks, plugins, servers or settings that needed it. */
  needsTrust: z.boolean(),
  /** Some of that waited all the same, as the stored trust was older than Covey's reading of it. */
  wasPartlyTrusted: z.boolean().optional(),
  /** Profiles' hooks that the person chose to go on without. */
  dropped: z.array(z.string()),
});
export type Start = z.infer<typeof startSchema>;

export const START = defineNote("covey.start", startSchema);

export interface StoredSession {
  /** The root's, with every change. */
  spec: Partial<AgentSpec>;
  cwd: string;
  /** Absent in a session of an earlier release. */
  start?: Start;
}

export async function readStored(store: Store, sessionId: string): Promise<StoredSession | undefined> {
  const found = await store.find(sessionId);
  if (!found) return undefined;
  const spec: Partial<AgentSpec> = {};
  let value: unknown;
  for await (const page of logPages(store, sessionId, "root")) {
    for (const { entry } of page) {
      if (entry.type === "created" || entry.type === "changed") Object.assign(spec, entry.spec);
      if (entry.type === "created") value = entry.notes?.[START.name];
      if (entry.type === "note" && entry.name === START.name) value = entry.value;
    }
  }
  const start = startSchema.optional().safeParse(value);
  if (start.error)
    throw new CoveyError(`What session ${sessionId} was started with cannot be read.`, { code: "store" });
  return { spec, cwd: spec.cwd ?? found.cwd, start: start.data };
}

export function storedOptions(kept: Kept, paths: Paths): Pick<Start, "options" | "sealed"> {
  const stored: Pick<Start, "options" | "sealed"> = { options: {}, sealed: {} };
  for (const [key, value] of Object.entries(storable(kept))) {
    if (mayHoldSecret(key, value)) stored.sealed[key] = seal(value, paths);
    else stored.options[key] = value;
  }
  return stored;
}
