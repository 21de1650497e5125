import { randomUUID } from "node:crypto";
import {
  type AgentRef,
  CoveyError,
  type Lease,
  type Prompt,
  type Session,
  type SessionOptions,
} from "@covey/contracts";
import { assertMetadata, checkMetadata, hasMetadata } from "@covey/internal";
import { untilClosed } from "./closings.js";
import { ROOT_ID } from "./drafts.js";
import type { Environment } from "./environment.js";
import { switchChildModels } from "./model-switches.js";
import { prepareRoot } from "./root.js";
import { Runtime } from "./runtime.js";
import { LiveSession } from "./session.js";
import { unsavedFiles } from "./unsaved-files.js";

/** Opens a new session or a stored one. Nothing runs until it is sent a prompt or told to carry on. */
export async function openSession(
  environment: Environment,
  options: SessionOptions<AgentRef> = {},
  onClosed?: () => void,
): Promise<Session> {
  const { store, clock } = environment.ports;
  const id = options.resume ?? options.id ?? randomUUID();
  if (!/^\w[\w-]{0,127}$/.test(id)) {
    throw new CoveyError(`"${id}" cannot be a session's id: use letters, digits and "-".`, { code: "usage" });
  }
  if (options.pauseForApprovals && options.onApproval)
    throw new CoveyError("Give onApproval or pauseForApprovals, not both.", { code: "usage" });
  const { cwd } = environment.configuration.paths;
  const { metadata } = options;
  checkMetadata(metadata);
  if (options.resume && metadata) assertMetadata(await store.find(id), metadata, id);
  await untilClosed(store, id);
  const lease = await (options.resume
    ? store.acquire(id)
    : store.create({ id, cwd, at: clock.now(), ...(metadata && { metadata }) }));
  const runtime = new Runtime(environment, id, lease, options);
  const session = new LiveSession(runtime, lease);
  try {
    if (!options.resume && metadata && !hasMetadata((await store.find(id)) ?? {}, metadata))
      throw new CoveyError("This Covey's store does not keep a session's metadata.", { code: "store" });
    await runtime.ended.restore();
    await runtime.registry.load(environment.plugins);
    const modelWas = runtime.agent(ROOT_ID)?.state.spec.model;
    const notes = environment.admit?.({
      agents: [...runtime.agents()],
      middlewareOf: (plugin) => runtime.registry.middlewareOf(plugin),
    });
    await prepareRoot(runtime, options, notes);
    runtime.jobs.reportLost(runtime.tree.loaded);
    runtime.tree.open();
    await runtime.registry.start();
    if (modelWas && !environment.isWorker) switchChildModels(runtime, modelWas);
    runtime.approvals.restore();
    await runtime.flush();
    session.opened(onClosed);
    return session;
  } catch (error) {
    await session.close();
    throw error;
  }
}

/** The prompt that a child of this profile would be sent, worked out in a session that is never stored. */
export async function previewPrompt(environment: Environment, profileName: string): Promise<Prompt> {
  const nothing = async (): Promise<void> => {};
  const unstored: Lease = { commit: nothing, setTitle: nothing, release: nothing };
  const ports = { ...environment.ports, files: unsavedFiles(environment.ports.files) };
  const runtime = new Runtime({ ...environment, ports }, "preview", unstored, {});
  try {
    await runtime.registry.load(environment.plugins);
    await prepareRoot(runtime, {});
    const named = environment.configuration.profiles.find(({ name }) => name === profileName);
    const profile = { ...(named ?? runtime.profile(profileName)), model: undefined };
    const request = {
      parent: runtime.root,
      key: "",
      profile,
      description: "",
      prompt: "",
      outputSchema: profile.outputSchema,
    };
    return (await runtime.drafts.finish(runtime.drafts.child("preview", request))).prompt;
  } finally {
    await runtime.tree.close();
    await runtime.registry.close();
  }
}
