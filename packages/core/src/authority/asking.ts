import type { ApprovalAnswer, ApprovalSubject, ToolInvocation } from "@covey/contracts";
import { isSkipped } from "./skipped-calls.js";
import { untilStandingChanges } from "./standing.js";

/**
 * Puts a question to the person. If a grant or a change of mode settles the matter meanwhile, the question is withdrawn
 * and there is no answer: twenty children that ask the same thing need one approval for the session, not twenty.
 * So is the question of a call that is skipped meanwhile.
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
    const answered = host.askPerson(agent, callId, subject, signal);
    const skipped = agent.until(() => isSkipped(invocation), signal).then(() => undefined);
    return await invocation.wait(Promise.race([answered, settled(), skipped]));
  } finally {
    over.abort();
  }
}
