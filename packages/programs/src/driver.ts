import { isDeepStrictEqual } from "node:util";
import { CoveyError, type DriverRun, type Outcome, type Sandbox } from "@covey/contracts";
import { abortController, onAbort, outcomeOfError, type Program } from "@covey/internal";
import { Client } from "./acp/client.js";
import { assignmentOf, OWN_CHOICE, programNamed } from "./assignment.js";
import { Conversation } from "./conversation.js";
import { presetOf } from "./presets.js";
import { assertSandbox, type Environment, launchFor } from "./process/surroundings.js";
import { ModelProxy } from "./proxy/proxy.js";
import { approveSignIn } from "./sign-in.js";

/** A sandbox cannot be changed, so a program whose rules have changed is started again in a new one. */
const NEW_RULES = new CoveyError("The rules have changed.");

/** The program's process lasts for one answer, so nothing of it runs while its work is checked or committed. */
export async function drive(run: DriverRun, env: Environment): Promise<Outcome> {
  const { agent, host } = run;
  const assignment = assignmentOf(agent);
  const named = programNamed(assignment.name, host);
  const program = { ...named, ownSignIn: assignment.ownSignIn && named.ownSignIn === true };
  const signInFiles = program.ownSignIn ? (program.signInFiles ?? presetOf(program)?.signInFiles ?? []) : [];
  const conversation = new Conversation(run, program, assignment);
  await assertSandbox(program, host);
  for (;;) {
    if (program.ownSignIn) await approveSignIn(run, program.name, signInFiles);
    try {
      return conversation.finish(await runOnce(run, conversation, { program, env, signInFiles }));
    } catch (error) {
      if (error !== NEW_RULES && !conversation.dropsSession())
        return conversation.finish(outcomeOfError(run.agent.state, error));
    }
  }
}

async function runOnce(
  run: DriverRun,
  conversation: Conversation,
  setting: { program: Program; env: Environment; signInFiles: readonly string[] },
): Promise<Outcome> {
  const { agent, host, signal } = run;
  const { program } = setting;
  const { model, ceiling, cwd } = agent.state.spec;
  const preset = presetOf(program);
  const stop = abortController();
  const hasNewRules = watchRules(run);
  const walls = await host.permissions.sandbox(agent);
  const id = model.id === OWN_CHOICE ? undefined : model.id;
  const proxy = program.ownSignIn
    ? undefined
    : new ModelProxy(run, {
        // A preset is told its model, and may use a smaller one for chores.
        model: preset ? undefined : id,
        send: (frame) => client.process.send(frame),
        onFatal: (error) => stop.abort(error),
      });
  const info = proxy && (await host.describeModel(model));
  if (info && !info.relay) throw new CoveyError(`${model.provider} cannot pass on another program's calls.`);
  const route = proxy && info?.relay && { ...info, ...info.relay, address: proxy.address, key: proxy.key };
  const roots = [...new Set([cwd, ceiling.confinedTo?.root ?? cwd, host.configuration.paths.projectRoot])];
  const launch = await launchFor(agent, host, walls, {
    ...setting,
    preset: preset?.setUp({ model: id, provider: model.provider, roots, proxy: route }),
    proxy: route && { address: proxy.address, env: proxy.variables(route) },
  });
  signal.throwIfAborted();

  const client = new Client(run, {
    launch,
    proxy,
    stop,
    onPause: () => conversation.isToBeTold(client) && client.cancel(),
    onCost: (cost) => conversation.charge(cost),
  });
  const check = (): void =>
    void hasNewRules(walls).then(
      (has) => has && stop.abort(NEW_RULES),
      (error) => stop.abort(error),
    );
  const cancels = [
    onAbort(signal, () => stop.abort(signal.reason)),
    host.on(({ type }) => type === "entry" && check()),
  ];
  try {
    check();
    return await conversation.hold(client, proxy, walls);
  } finally {
    for (const cancel of cancels) cancel();
    await Promise.all([client.process.end(stop.signal), proxy?.close()]);
    await proxy?.close();
  }
}

/** Gives the function that says whether the mode or the settings now call for another sandbox. */
function watchRules({ agent, host }: DriverRun): (walls: Sandbox) => Promise<boolean> {
  const standing = (): unknown[] => [host.configuration, host.root.state.spec.mode === "plan"];
  let known = standing();
  return async (walls) => {
    const now = standing();
    if (now.every((each, index) => each === known[index])) return false;
    known = now;
    return !isDeepStrictEqual(await host.permissions.sandbox(agent), walls);
  };
}
