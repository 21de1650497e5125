import type { ApprovalAnswer, ApprovalSubject, ToolInvocation } from "@covey/contracts";
import { untilStandingChanges } from "./standing.js";

/**
 * Puts a question to the person. If a grant or a change of mode settles the matter meanwhile, the question is withdrawn
 * and there is no answer: twenty children that ask the same thing need one approval for the session, not twenty.
 */
export async function askWhileOpen(
  invocation: ToolInvocation,
  subject: ApprovalSubject,
  isStillOpen: () => Promise<boolean>,
): Promise<ApprovalAnswer | undefined> {
  const { host, agent, callId } = invocation;
  const over = new AbortController();
  const signal = AbortSignal.any([invocation.signal, over.signal]);

  const settled = async (): Promise<undefined> => {
    for (;;) {
      // Watched from before the check, so that no change falls between the two.
      const changed = untilStandingChanges(host.root, signal).catch(() => undefined);
      if (!(await isStillOpen())) return undefined;
      await changed;
      signal.throwIfAborted();
    }
  };
  try {
    return await invocation.wait(Promise.race([host.askPerson(agent, callId, subject, signal), settled()]));
  } finally {
    over.abort();
  }
}
