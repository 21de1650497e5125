// A program with its own sign-in has the network, and spends what Covey cannot reserve.
import { type Agent, BUDGET, CoveyError, type DriverRun, defineNote, type Host, z } from "@covey/contracts";
import { ownSignInTool as tool } from "./sign-in-tool.js";

const APPROVED = defineNote("program.signIn", z.literal(true));

/** The budget may have been set on a resume, so each run checks it again. */
export function assertNoBudget(program: string, agent: Agent, host: Host, ownCap?: number): void {
  if (ownCap === undefined && !host.use(BUDGET)?.limits(agent)) return;
  const advice = `Remove programs.${program}.ownSignIn from settings, or run with no budget.`;
  throw refused(`With its own sign-in, ${program} cannot be held to a budget. ${advice}`);
}

/** It is judged as its parent's call, since a child cannot be given what its parent lacks. */
export async function approveSignIn(run: DriverRun, program: string, files: string[]): Promise<void> {
  const { agent, host, signal } = run;
  const parent = agent.parent ?? agent;
  assertNoBudget(program, agent, host);
  const what = `With its own sign-in, ${program} gets the network`;
  if (!host.permissions.admits({ name: "WebFetch", effect: "read" }, { spec: parent.state.spec, depth: parent.depth }))
    throw refused(`${what}, which its parent may not use.`);
  const input = { program, files };
  const { decision, reason } = await host.permissions.assess({ agent: parent, tool, input });
  if (decision === "deny") throw refused(`${what}, and ${reason}.`);
  if (decision === "allow" || APPROVED.get(agent)) return;
  if (!host.canAsk) throw refused(`${what}. That needs approval, and nobody is there to ask. Allow ${tool.name}.`);

  const why = "it gets the network, where no rule binds it, and can read and change its sign-in files";
  const subject = { kind: "permission" as const, tool: tool.name, input, reason, why, rules: [tool.name] };
  const answer = await run.wait(host.askPerson(agent, "own_sign_in", subject, signal));
  if (answer.decision === "deny") throw refused(`The user declined to start ${program}. ${answer.message ?? ""}`);
  await host.permissions.remember(answer.rules ?? subject.rules, answer.scope);
  await APPROVED.set(agent, true);
}

function refused(message: string): CoveyError {
  return new CoveyError(message.trim(), { code: "denied" });
}
