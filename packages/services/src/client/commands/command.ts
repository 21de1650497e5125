import type { CommandResult, Covey, Session, SessionState, SlashCommand } from "@covey/contracts";

export interface CommandContext {
  covey: Pick<Covey, "ports" | "providers"> & Partial<Pick<Covey, "reload">>;
  session: Session;
  state: SessionState;
  /** Aborts when the person interrupts, or the session closes. */
  signal: AbortSignal;
}

export interface BuiltIn extends Omit<SlashCommand, "source"> {
  /** A skill of the same name goes first. */
  yields?: boolean;
  run(context: CommandContext, argument: string): CommandResult | Promise<CommandResult>;
}
