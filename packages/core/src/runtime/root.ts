import { isDeepStrictEqual } from "node:util";
import type { AgentRef, AgentSpec, SessionOptions } from "@covey/contracts";
import { isCoordinator } from "@covey/internal";
import { profileNameOf } from "./app-agents.js";
import { ROOT_ID } from "./drafts.js";
import { assertChoiceIsOffered, mergeSettings } from "./model-settings.js";
import type { Runtime } from "./runtime.js";

/** Makes the root, or applies to a stored one what the options ask for anew. */
export async function prepareRoot(
  runtime: Runtime,
  options: SessionOptions<AgentRef>,
  notes: Record<string, unknown> = {},
): Promise<void> {
  const { tree, drafts } = runtime;
  const stored = tree.agents.get(ROOT_ID);
  if (!stored) {
    const draft = drafts.root(options);
    const spec = await drafts.finish(draft);
    tree.create(ROOT_ID, { type: "created", parentId: null, spec, notes: { ...draft.notes, ...notes } });
    return tree.durable;
  }

  await followMovedFolder(runtime);
  const was = stored.state.spec;
  const named = profileNameOf(runtime, options.agent) ?? was.type;
  // An app names its first agent each time, which must not undo a handoff.
  const agent = named === was.extras.firstType ? was.type : named;
  const changesRole =
    (agent !== was.type && runtime.profile(agent).name !== was.type) ||
    (options.coordinator === true && !isCoordinator(was));
  const role: Partial<AgentSpec> = changesRole
    ? await newRole(runtime, was, { ...options, agent })
    : options.refreshPrompt
      ? await refreshed(runtime, was, options)
      : {};
  const wanted: Partial<AgentSpec> = {
    ...role,
    model: options.model ? runtime.models.resolve(options.model) : was.model,
    modelSettings: mergeSettings(changesRole ? role.modelSettings : was.modelSettings, options),
    mode: options.permissionMode ?? was.mode,
    maxTurns: options.maxTurns ?? was.maxTurns,
  };
  assertChoiceIsOffered({ ...was, ...wanted });
  if (was.modelSettings) wanted.modelSettings ??= {};
  const changes = Object.entries(wanted).filter(
    ([key, value]) => !isDeepStrictEqual(value, was[key as keyof AgentSpec]),
  );
  for (const [name, value] of Object.entries(notes))
    if (!isDeepStrictEqual(stored.state.notes.get(name), value)) stored.append({ type: "note", name, value });
  if (changes.length > 0) stored.append({ type: "changed", spec: Object.fromEntries(changes) });
  await tree.durable;
}

/** If the session's folder is gone, it was most likely moved or renamed to the one that it is now resumed in. */
async function followMovedFolder({ root, tree, ended, ports, configuration }: Runtime): Promise<void> {
  const [was, cwd] = [root.state.spec.cwd, configuration.paths.cwd];
  if (was === cwd || (await ports.files.stat(was))) return;
  // The root goes last, so that after a crash half-way the next resume does the rest.
  for (const agent of [...tree.agents.values()].reverse()) {
    if (agent.state.spec.cwd === was) agent.append({ type: "changed", spec: { cwd } });
    await ended.idle();
  }
}

/** The same role, as its profile now has it. */
async function refreshed(
  runtime: Runtime,
  was: AgentSpec,
  options: SessionOptions<AgentRef>,
): Promise<Partial<AgentSpec>> {
  const role = await newRole(runtime, was, { ...options, agent: was.type });
  const { firstType } = was.extras;
  const { modelSettings: _settings, ...rest } = JSON.parse(JSON.stringify(role)) as Partial<AgentSpec>;
  return { ...rest, extras: { ...rest.extras, ...(firstType !== undefined && { firstType }) } };
}

async function newRole(
  runtime: Runtime,
  was: AgentSpec,
  options: SessionOptions<AgentRef>,
): Promise<Partial<AgentSpec>> {
  const agent = options.agent === "root" && was.type === "root" ? undefined : options.agent;
  const draft = runtime.drafts.root({ ...options, agent });
  draft.spec.cwd = was.cwd;
  const { outputSchema: _schema, firstType: _first, ...kept } = was.extras;
  draft.spec.extras = { ...kept, ...draft.spec.extras };
  const { type, prompt, ceiling, extras, memoryFolder, modelSettings, driver } = await runtime.drafts.finish(draft);
  return {
    type,
    prompt,
    ceiling,
    extras,
    modelSettings,
    ...(memoryFolder && { memoryFolder }),
    ...((driver || was.driver) && { driver: driver ?? "" }),
  };
}

/**
 * The root's tools stay as first sent, for the sake of the cache and of bound reasoning,
 * unless there is a new one, or an MCP server has changed or withdrawn one.
 */
export function refreshRootTools(runtime: Runtime): void {
  const { root, configuration } = runtime;
  const { spec } = root.state;
  const profile = configuration.profiles.find(({ name }) => name === spec.type);
  const draft = {
    id: root.id,
    depth: 0,
    request: undefined,
    profile,
    context: runtime.contexts.of(root),
    spec,
    sections: {},
    preface: [],
    notes: {},
  };
  const tools = runtime.drafts.offers.for(draft);
  const sent = new Map(spec.prompt.tools.map((tool) => [tool.name, tool]));
  const mustChange = tools.some(
    (tool) =>
      !sent.has(tool.name) ||
      (runtime.registry.tool(tool.name)?.server && !isDeepStrictEqual(tool, sent.get(tool.name))),
  );
  // A server that is down may come back with the same tools.
  const isWithdrawn = (name: string): boolean => name.startsWith("mcp__") && !runtime.registry.tool(name);
  const hasLost =
    [...sent.keys()].some(isWithdrawn) && runtime.mcpServers().every(({ status }) => status === "connected");
  if (mustChange || hasLost) root.append({ type: "changed", spec: { prompt: { system: spec.prompt.system, tools } } });
}
