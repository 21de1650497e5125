import type { SavedWorkflow, WorkflowMeta } from "@covey/contracts";
import { BEST_OF } from "./best-of.js";
import { REVIEW } from "./review.js";

function shipped({ meta, body }: { meta: WorkflowMeta; body: string }): SavedWorkflow {
  const text = `export const meta = ${JSON.stringify(meta, null, 2)};\n${body}`;
  return { ...meta, aliases: [], source: "built-in", trusted: true, text };
}

/** The workflows that come with Covey. They are text, so that listing them reads no file. */
export const SHIPPED_WORKFLOWS: readonly SavedWorkflow[] = [shipped(REVIEW), shipped(BEST_OF)];
