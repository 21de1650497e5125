import {
  type Access,
  type Ceiling,
  CoveyError,
  codeOf,
  type Host,
  type Middleware,
  messageOf,
  type ToolInvocation,
  type ToolOutput,
  textOutput,
} from "@covey/contracts";
import { HOOKS, PARENT_HOOKS, type PermissionAnswer, withoutOrders } from "@covey/internal";
import { askWhileOpen } from "./asking.js";
import { type Assessment, assessorOf } from "./assessor.js";
import {
  declinedMessage,
  INVALID_REWRITE,
  LATE_REWRITE,
  NO_SANDBOX_POSSIBLE,
  nobodyToAsk,
  refusedMessage,
  SANDBOX_NEEDED,
  SKIPPED,
} from "./messages.js";
import { adviceFor } from "./needs-approval.js";
import { permissionQuestion } from "./question.js";
import { isSkipped, skipCallsAfter } from "./skipped-calls.js";
import { standingOf } from "./standing.js";

/** An assessment that lets a call through, or what to tell its model instead. */
type Admission = Assessment | string;

/** A PermissionRequest hook's approval of another input, which is judged from the start. */
type Rewrite = Extract<PermissionAnswer, { decision: "allow" }>;

/** An earlier hook's wish that the person be asked still stands. */
function withApproval({ advice }: ToolInvocation): ToolInvocation["advice"] {
  return advice ?? { decision: "allow" };
}

/** The innermost tool middleware: no call of any agent runs without passing it. */
export function createGate(host: Host): NonNullable<Middleware["tool"]> {
  const gate = new Gate(host);
  return (invocation, next) => {
    if (isSkipped(invocation)) return Promise.resolve(textOutput(SKIPPED, true));
    return invocation.tool.scope === "report" ? next(invocation) : gate.guard(invocation, next);
  };
}

class Gate {
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  async guard(
    invocation: ToolInvocation,
    next: (invocation: ToolInvocation) => Promise<ToolOutput>,
    rewrite?: Rewrite,
  ): Promise<ToolOutput> {
    const { tool, input } = invocation;
    /** What the person has approved for this call alone, so that a redirect within a domain does not ask again. */
    const approved: string[] = [];
    const accesses = tool.access?.(input, invocation) ?? [];
    const advised =
      tool.needsApproval === undefined ? invocation : { ...invocation, advice: await adviceFor(invocation, accesses) };
    const admission = await (rewrite
      ? this.#admit(advised, accesses, approved)
      : this.#consult(advised, accesses, approved));
    if (typeof admission === "string") return textOutput(admission, true);
    if ("grant" in admission) {
      const parsed = tool.input.safeParse(admission.input);
      if (!parsed.success) return textOutput(this.#refuse(invocation, INVALID_REWRITE), true);
      return this.guard({ ...invocation, input: parsed.data, advice: withApproval(invocation) }, next, admission);
    }
    await rewrite?.grant();

    const confinement = await admission.confinement().catch((error: unknown) => {
      if (codeOf(error) !== "denied") throw error;
      return this.#refuse(
        invocation,
        refusedMessage({ reason: messageOf(error), instead: NO_SANDBOX_POSSIBLE }, invocation.agent),
      );
    });
    if (typeof confinement === "string") return textOutput(confinement, true);
    const authorize = async (access: Access): Promise<void> => {
      // A hook spoke of the input, not of what turned up later.
      const later = await this.#consult({ ...invocation, advice: undefined }, [access], approved, access);
      if (typeof later === "string") throw new CoveyError(later, { code: "denied" });
      if ("grant" in later) throw new CoveyError(this.#refuse(invocation, LATE_REWRITE), { code: "denied" });
      if (later.walls && later.walls !== admission.walls) throw new CoveyError(SANDBOX_NEEDED, { code: "denied" });
    };
    return next({ ...invocation, confinement, authorize, repeatable: invocation.repeatable || admission.harmless });
  }

  /** PermissionRequest hooks come before the person. As with any hook, their approval spares only the mode's question. */
  async #consult(
    invocation: ToolInvocation,
    accesses: Access[],
    approved: string[],
    found?: Access,
  ): Promise<Admission | Rewrite> {
    const hooks = this.#host.use(PARENT_HOOKS) ?? this.#host.use(HOOKS);
    const admit = (call = invocation): Promise<Admission> => this.#admit(call, accesses, approved, found);
    if (!hooks?.has("PermissionRequest", invocation.agent)) return admit();
    const first = await this.#assess(invocation, accesses, approved);
    const answer = first.decision === "ask" ? await hooks.permission(invocation, first.suggestions) : undefined;
    if (!answer) return admit();
    if (answer.decision === "deny") return this.#refuse(invocation, answer.reason);
    if (answer.input) return answer;
    const admission = await admit({ ...invocation, advice: withApproval(invocation) });
    if (typeof admission !== "string") await answer.grant();
    return admission;
  }

  async #admit(invocation: ToolInvocation, accesses: Access[], approved: string[], found?: Access): Promise<Admission> {
    const assess = (): Promise<Assessment> => this.#assess(invocation, accesses, approved);
    const first = await assess();
    if (first.decision === "allow") return first;
    if (first.decision === "deny") return this.#refuse(invocation, refusedMessage(first, invocation.agent));
    if (!this.#host.canAsk) return this.#refuse(invocation, nobodyToAsk(first), !first.always);

    const led = found?.kind === "fetch" && {
      reason: `${first.reason} (led on to ${found.url})`,
      why: [`it led on to ${found.url}`, first.why].filter(Boolean).join(", and "),
    };
    const subject = await permissionQuestion(invocation, { ...first, ...led }, ({ rules = [], acceptEdits }) =>
      this.#assess(invocation, accesses, [...approved, ...rules], acceptEdits),
    );
    const answer = await askWhileOpen(invocation, subject, async () => (await assess()).decision === "ask");
    if (answer?.decision === "deny") {
      if (answer.skipRest) await skipCallsAfter(invocation);
      return this.#refuse(invocation, declinedMessage(answer.message));
    }
    if (!answer && isSkipped(invocation)) return SKIPPED;
    if (answer) {
      await this.#host.permissions.remember(answer.rules ?? first.suggestions, answer.scope);
      // The person may have taken long: the mode, the rules or a symlink may have changed since.
      const second = await assess();
      approved.push(...first.suggestions);
      if (second.decision === "ask" && second.reason === first.reason) return second;
    }
    return this.#admit(invocation, accesses, approved, found);
  }

  #assess(
    invocation: ToolInvocation,
    accesses: Access[],
    approved: string[],
    acceptEdits = false,
  ): Promise<Assessment> {
    const host = this.#host;
    const { agent, tool, advice, confinedTo } = invocation as ToolInvocation & Pick<Ceiling, "confinedTo">;
    const own = standingOf(agent, host);
    const standing = confinedTo
      ? { ...own, ceiling: { ...own.ceiling, confinedTo }, builds: true, viewFolder: undefined }
      : own;
    const grants = [...standing.grants, ...approved.map((rule) => ({ rule, source: "the answer to this call" }))];
    const latitude = acceptEdits && standing.latitude === "default" ? "acceptEdits" : standing.latitude;
    return assessorOf(host).assess({ ...standing, grants, latitude }, tool, accesses, advice);
  }

  #refuse({ agent, callId, tool, input }: ToolInvocation, message: string, allowable = false): string {
    const reason = withoutOrders(message);
    this.#host.emit({
      type: "denied",
      agentId: agent.id,
      callId,
      tool: tool.name,
      input,
      reason,
      ...(allowable && { allowable }),
    });
    return message;
  }
}
