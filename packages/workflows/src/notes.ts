// What a run keeps in its log. Stored sessions fix these names and shapes.
import { type Agent, CoveyError, defineNote, type Note, z } from "@covey/contracts";

/** The driver's name, and the type of the agent that stands for a run. */
export const WORKFLOW = "workflow";

const scriptSchema = z.object({
  name: z.string(),
  text: z.string(),
  /** Absent for a shipped script. */
  path: z.string().optional(),
  /** The person chose or saved it, so its calls may name any model. */
  isPersons: z.boolean(),
});
export type Script = z.infer<typeof scriptSchema>;

const runRefSchema = z.object({ sessionId: z.string(), agentId: z.string() });
export type RunRef = z.infer<typeof runRefSchema>;
export const runRefsSchema = z.array(runRefSchema);

const passSchema = z.object({
  /** Counts from 1. */
  number: z.number(),
  /** What asked for it, so that asking twice makes one pass. */
  key: z.string(),
  script: scriptSchema,
  args: z.unknown().optional(),
  tokenBudget: z.number().optional(),
  /** With `--changed`: the runs whose children may be reused, newest first. */
  earlier: runRefsSchema.optional(),
});
export type Pass = z.infer<typeof passSchema>;

/** One go through a script from its top. A crash replays the same pass; resuming an ended or edited run starts the next. */
export const PASS = defineNote("workflow.pass", passSchema);

export function passOf(run: Agent): Pass {
  const pass = PASS.get(run);
  if (!pass) throw new CoveyError(`The agent ${run.id} is not a workflow's run.`);
  return pass;
}

/** The key that the run was spawned with, by which code finds it again. */
export const SPAWN_KEY = defineNote("workflow.key", z.string());

const stepSchema = z.object({
  /** The request's number in its pass, and the digest of what it asked. */
  id: z.number(),
  key: z.string(),
  value: z.unknown().optional(),
  /** It is thrown in the script. */
  error: z.string().optional(),
  /** For `agent()`. */
  child: z
    .object({ id: z.string(), label: z.string(), outputTokens: z.number(), failure: z.string().optional() })
    .optional(),
  /** For `workflow()`. */
  script: scriptSchema.optional(),
});
export type Step = z.infer<typeof stepSchema>;

const STEP = defineNote("workflow.step", stepSchema);

/** The journal: each answer that a script was given, in order. */
export function stepNote(pass: number, index: number): Note<Step> {
  return STEP.at(`${pass}:${index}`);
}

export function stepsOf(run: Parameters<typeof STEP.get>[0], pass: number): Step[] {
  const steps: Step[] = [];
  for (let step = stepNote(pass, 0).get(run); step; step = stepNote(pass, steps.length).get(run)) steps.push(step);
  return steps;
}

/** On a child: the call that made it. */
export const CALL = defineNote("workflow.call", z.object({ key: z.string(), pass: z.number(), label: z.string() }));

/** The last landing that ended. It tells a front end to look at the worktrees again. */
export const LANDED = defineNote("workflow.landed", z.string());

const countsSchema = z.object({
  ran: z.number(),
  reused: z.number(),
  failed: z.number(),
  savedUsd: z.number().nullable(),
  savedTokens: z.number(),
});
export type Counts = z.infer<typeof countsSchema>;
export const COUNTS = defineNote("workflow.counts", countsSchema);

/** The last thing that a script told the person: a phase that began, or a line of `log`. */
export const WORKFLOW_MESSAGE = defineNote(
  "workflow.message",
  z.object({ pass: z.number(), number: z.number(), kind: z.enum(["phase", "log"]), text: z.string() }),
);
