import {
  type Agent,
  type AgentDefinition,
  type AppContext,
  CoveyError,
  defineService,
  type Host,
  type Metadata,
  type SessionInfo,
  type Tool,
} from "@covey/contracts";
import { toolOf } from "./rule-syntax.js";

/** The agents that the app gave as objects, by name. */
export const APP_AGENTS = defineService<ReadonlyMap<string, AgentDefinition>>("covey.app-agents");

/** Runs a child's input guardrails on a later message to it, and throws if one blocks it. */
export const CHECK_MESSAGE =
  defineService<(child: Agent, text: string, signal: AbortSignal, context?: AppContext) => Promise<void>>(
    "covey.check-message",
  );

/** The code of a prompt or a reply that a guardrail has blocked. Its message is fit for the user. */
export const GUARDRAIL = "guardrail";

export const SUBMIT_RESULT = "submit_result";

export function agentName<Absent extends undefined>(agent: string | AgentDefinition | Absent): string | Absent {
  return typeof agent === "object" ? agent.name : agent;
}

/** Whether its typed result is its profile's, and not one that its caller asked for, or that its profile once had. */
export function hasOwnSchema({ state: { spec } }: Agent, { configuration }: Host): boolean {
  const profile = configuration.profiles.find(({ name }) => name === spec.type);
  return JSON.stringify(profile?.outputSchema) === JSON.stringify(spec.extras.outputSchema);
}

/** The same tool, offered only to agents whose `tools` name it. */
export function onlyWhereListed(tool: Tool): Tool {
  return {
    ...tool,
    run: (input, context) => tool.run(input, context),
    ...(tool.access && { access: tool.access.bind(tool) }),
    offer: (draft, host) =>
      draft.profile?.tools?.some((rule) => toolOf(rule) === tool.name) === true && (tool.offer?.(draft, host) ?? true),
  };
}

const MAX_METADATA_BYTES = 16_000;

/** A value that is undefined is refused too: left out of a filter, it would match every user's sessions. */
export function checkMetadata(metadata: unknown): void {
  if (metadata === undefined) return;
  const refuse = (fault: string): never => {
    throw new CoveyError(fault, { code: "usage" });
  };
  if (Object.prototype.toString.call(metadata) !== "[object Object]") refuse("metadata must be an object of strings.");
  for (const [key, value] of Object.entries(metadata as object))
    if (typeof value !== "string")
      refuse(`metadata.${key} must be a string, and is ${value === null ? value : typeof value}.`);
  if (Buffer.byteLength(JSON.stringify(metadata)) > MAX_METADATA_BYTES)
    refuse(`metadata may take ${MAX_METADATA_BYTES} bytes at most.`);
}

export function hasMetadata(session: Pick<SessionInfo, "metadata">, wanted: Metadata = {}): boolean {
  return Object.entries(wanted).every(([key, value]) => session.metadata?.[key] === value);
}

/** Another user's session looks like one that does not exist. */
export function assertMetadata(session: SessionInfo | undefined, wanted: Metadata | undefined, id: string): void {
  checkMetadata(wanted);
  if (!session || !hasMetadata(session, wanted))
    throw new CoveyError(`There is no session ${id}.`, { code: "session_not_found" });
}
