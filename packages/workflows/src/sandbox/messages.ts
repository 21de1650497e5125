// What a script can say. It may have changed its own JSON or Object, so nothing that comes from it is taken on trust.
import { z } from "@covey/contracts";

const id = z.number();
const given = z.unknown().optional();
/** The `workflow()` request that the script runs under. */
const within = id.optional();

export const requestSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("agent"),
    id,
    prompt: z.string(),
    options: z.record(z.string(), z.unknown()),
    phase: z.string().optional(),
    within,
  }),
  z.object({ kind: z.literal("timer"), id, ms: z.number() }),
  z.object({ kind: z.literal("land"), id, labels: z.array(z.unknown()), check: given }),
  z.object({ kind: z.literal("workflow"), id, name: given, scriptPath: given }),
]);
export type Request = z.infer<typeof requestSchema>;
export type RequestOf<Kind extends Request["kind"]> = Extract<Request, { kind: Kind }>;

export const phaseSchema = z.object({ title: z.string(), within });
export const thrownSchema = z.object({ message: z.string(), stack: z.string() });

export type Message =
  | { is: "request"; request: Request }
  | { is: "cancel"; id: number }
  | ({ is: "phase" } & z.infer<typeof phaseSchema>)
  | { is: "log"; text: string }
  /** `parallel` or `pipeline` has turned an error into null. */
  | { is: "caught"; text: string }
  | { is: "returned"; value: unknown };
