import { type Agent, CoveyError, type Host, z } from "@covey/contracts";
import { type Program, programsOf } from "@covey/internal";

/** In place of a model's id, where the program chooses. */
export const OWN_CHOICE = "default";

const assignmentSchema = z.object({
  name: z.string(),
  ownSignIn: z.boolean(),
  getsInstructions: z.boolean(),
  /** What its profile asks that no program can be made to follow. */
  unused: z.array(z.string()),
});

/** What is settled when a child is made, and kept in its spec. How the program is started is read anew for each run. */
export type Assignment = z.infer<typeof assignmentSchema>;

export function assignmentOf({ state }: Agent): Assignment {
  return assignmentSchema.parse(state.spec.extras.program);
}

export function programNamed(name: string, { configuration }: Host): Program {
  const programs = programsOf(configuration);
  const program = programs.get(name);
  if (program?.command) return program;
  const waits = configuration.awaitingTrust.some((line) => line.includes(`programs.${name}:`));
  const advice = waits
    ? "The project's entry for it waits for trust."
    : (program?.advice ?? `Use one of ${[...programs.keys()].join(", ")}, or add it under "programs" in settings.`);
  throw new CoveyError(`There is no program "${name}". ${advice}`, { code: "program_missing" });
}
