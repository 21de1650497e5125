// What the reuse plugin tells those who asked it for a child.
import { defineNote, type Outcome, z } from "@covey/contracts";

/** One call that a child's answer rests on. */
export const observationSchema = z.object({
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
  digest: z.string(),
  /** The start of its result, if that was an error. */
  error: z.string().optional(),
});

const savingSchema = z.object({ costUsd: z.number().nullable(), tokens: z.number(), outputTokens: z.number() });
export type Saving = z.infer<typeof savingSchema>;

/** On a child that was spawned with `reuse`. A reused one keeps the evidence, so that it can be reused in turn. */
export const REUSE = defineNote(
  "reuse",
  z.discriminatedUnion("verdict", [
    z.object({ verdict: z.literal("checking"), notesBefore: z.array(z.string()) }),
    z.object({ verdict: z.literal("stale"), why: z.string() }),
    z.object({ verdict: z.literal("reused"), observations: z.array(observationSchema), saving: savingSchema }),
  ]),
  { mirror: true },
);

export function savingFacts(from: string, { costUsd, tokens, outputTokens }: Saving): Record<string, string> {
  const counts = { savedTokens: String(tokens), savedOutputTokens: String(outputTokens) };
  return { reusedFrom: from, ...counts, ...(costUsd !== null && { savedUsd: String(costUsd) }) };
}

/** What the child cost when it really ran, if this outcome is a reused one. */
export function savingOf({ facts }: Outcome): Saving | undefined {
  if (!facts?.reusedFrom) return undefined;
  const costUsd = facts.savedUsd === undefined ? null : Number(facts.savedUsd);
  return { costUsd, tokens: Number(facts.savedTokens), outputTokens: Number(facts.savedOutputTokens) };
}
