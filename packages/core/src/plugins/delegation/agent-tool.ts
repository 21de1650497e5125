import {
  type Agent,
  type AgentDraft,
  type Configuration,
  CoveyError,
  defineTool,
  type Host,
  type IsolationName,
  type Profile,
  type Tool,
  type ToolContext,
  toolInputs,
} from "@covey/contracts";
import { delegationDepth, GENERAL_PURPOSE, isCoordinator, looseName, parseRule } from "@covey/internal";
import { type AgentInput, agentInput, allowedModel, inputSchemaFor } from "./agent-input.js";
import { FORK } from "./fork.js";
import { describeProfiles, toolsWithheld, withoutTools } from "./listing.js";
import { AGENT_SEARCH_DESCRIPTION, agentToolDescription } from "./prompts.js";
import { searchProfiles } from "./search.js";

/** With the words around it, the description stays under 16,000 characters. */
const MAX_LISTING_CHARS = 13_000;
const MAX_SEARCH_RESULTS = 8;

type Listing = ReturnType<typeof describeProfiles>;

export function canDelegate(draft: Pick<AgentDraft, "depth" | "request">, host: Host): boolean {
  return delegationDepth(draft) < host.configuration.settings.subagents.maxDepth;
}

export function agentTools(): Tool[] {
  const listings = new WeakMap<Configuration, Map<string, Listing>>();
  const listing = (draft: AgentDraft, host: Host): Listing => {
    const { configuration } = host;
    const withheld = toolsWithheld(draft, host);
    const known = listings.get(configuration) ?? new Map<string, Listing>();
    const profiles = (): Profile[] => callable(configuration).map((profile) => withoutTools(profile, withheld));
    const made = known.get(withheld.join()) ?? describeProfiles(profiles(), MAX_LISTING_CHARS);
    listings.set(configuration, known.set(withheld.join(), made));
    return made;
  };

  const agent = defineTool({
    name: "Agent",
    aliases: ["Task"],
    description: "Delegates a task to a child agent.",
    input: agentInput,
    effect: "coordinate",
    offer(draft, host) {
      if (!canDelegate(draft, host)) return false;
      const forks = isCoordinator(draft.spec)
        ? "never"
        : host.configuration.settings.subagents.implicitFork
          ? "implicit"
          : "named";
      return { description: agentToolDescription(listing(draft, host), forks), inputSchema: inputSchemaFor(host) };
    },
    access: (input, { agent: parent, host }) => [{ kind: "agent", name: nameToJudge(input, parent, host) }],

    async run(input, context) {
      const { agent: parent, host, key, signal, wait } = context;
      // After a crash the child is there already, whatever has become of its profile.
      const child = host.tasks.spawned(parent, key) ?? (await start(input, context));
      if (host.tasks.isBackground(child) && child.state.runs === 0) return host.resultOf(child, signal);

      const cancelTimer = backgroundWhenSlow(child, host);
      return wait(host.resultOf(child, signal)).finally(cancelTimer);
    },
  });

  const search = defineTool({
    name: "AgentSearch",
    description: AGENT_SEARCH_DESCRIPTION,
    input: toolInputs.AgentSearch,
    effect: "coordinate",
    offer: (draft, host) => canDelegate(draft, host) && !listing(draft, host).complete,
    async run({ query }, { host }) {
      const found = await searchProfiles(host.configuration.profiles, query);
      if (found.length === 0) return `No agent type matches. Try other words, or use ${GENERAL_PURPOSE}.`;
      return found
        .slice(0, MAX_SEARCH_RESULTS)
        .map((profile) => describeProfiles([profile], MAX_LISTING_CHARS / MAX_SEARCH_RESULTS).text)
        .join("\n");
    },
  });
  return [agent, search];
}

function start(input: AgentInput, { agent: parent, host, key, callId, signal }: ToolContext): Promise<Agent> {
  const profile = profileFor(input, parent, host);
  const background = input.run_in_background === true || profile.background === true;
  if (background && host.isOneOff(parent)) {
    throw new CoveyError("This turn uses a one-off model or credential, so it cannot start background work.");
  }
  return host.spawn({
    parent,
    key,
    callId,
    profile,
    fork: profile === FORK,
    description: input.description,
    prompt: input.prompt,
    name: input.name?.trim() || undefined,
    model: allowedModel(input, host),
    check: input.check,
    writes: input.writes,
    isolation: input.isolation as IsolationName | undefined,
    outputSchema: profile.outputSchema,
    background,
    signal,
  });
}

/** A type that names no profile is judged as written. It can start no child, but it may have started one before. */
function nameToJudge(input: AgentInput, parent: Agent, host: Host): string {
  try {
    return profileFor(input, parent, host).name;
  } catch {
    return input.subagent_type?.trim() || GENERAL_PURPOSE;
  }
}

/** A profile that a rule plainly denies is not worth a model's attention. The gate has the last word either way. */
function callable({ profiles, rules }: Configuration): Profile[] {
  const denies = rules.filter(({ behavior }) => behavior === "deny").map(({ rule }) => parseRule(rule));
  const denied = new Set(denies.filter(({ tool }) => tool === "Agent").map(({ specifier }) => specifier));
  return profiles.filter(({ enabled, name }) => enabled && !denied.has(name));
}

function profileFor({ subagent_type }: AgentInput, parent: Agent, host: Host): Profile {
  const { settings, profiles } = host.configuration;
  const mayFork = !isCoordinator(parent.state.spec);
  const type = subagent_type?.trim() || (settings.subagents.implicitFork && mayFork ? FORK.name : GENERAL_PURPOSE);
  const isFork = type === FORK.name || (looseName(type) === FORK.name && !profiles.some(({ name }) => name === type));
  if (!isFork) return host.profile(type);
  if (!mayFork)
    throw new CoveyError("A coordinator cannot fork, since a fork would have only its tools. Name an agent type.");
  return FORK;
}

function backgroundWhenSlow(child: Agent, host: Host): (() => void) | undefined {
  const { autoBackgroundMs } = host.configuration.settings.subagents;
  if (!autoBackgroundMs || host.isOneOff(child)) return undefined;
  return host.ports.clock.after(autoBackgroundMs, () => {
    if (child.state.runs === 0) host.tasks.moveToBackground(child).catch(() => {});
  });
}
