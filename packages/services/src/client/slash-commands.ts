// The slash commands that mean the same in every front end. Each gives data, and the front end draws it.
import {
  type AgentSummary,
  type CommandResult,
  type Configuration,
  type Covey,
  CoveyError,
  type SessionState,
  type SlashCommand,
  textOf,
  totalTokens,
} from "@covey/contracts";
import { formatCost, formatTokens, formatUndo, oneLine, plural } from "@covey/internal";
import { findSession } from "../observation/sessions.js";
import { transcriptOf } from "../observation/transcript.js";
import type { BuiltIn, CommandContext as Context } from "./commands/command.js";
import { compact, contextReport } from "./commands/context.js";
import { changeModel } from "./commands/model.js";
import { permissions } from "./commands/permissions.js";
import { withShortNames } from "./commands/plugin-commands.js";
import { diff, parse, redo, undo } from "./commands/undo.js";
import { mcpCommand } from "./mcp-command.js";

const MAX_SESSIONS_LISTED = 200;
const MAX_FILES_LISTED = 20;
const LABEL_LENGTH = 60;
const TIME_UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

const BUILT_IN: readonly BuiltIn[] = [
  {
    name: "model",
    description: "Change the model or its reasoning level",
    argumentHint: "[model or level]",
    run: changeModel,
  },
  {
    name: "compact",
    description: "Sum up the conversation, to make room",
    argumentHint: "[what to keep]",
    yields: true,
    run: compact,
  },
  { name: "context", description: "Show what fills the model's window", yields: true, run: contextReport },
  {
    name: "permissions",
    description: "Show, add and remove rules",
    argumentHint: "[allow|ask|deny RULE]",
    yields: true,
    run: permissions,
  },
  { name: "cost", description: "Show tokens and cost, by kind of agent", run: costReport },
  { name: "resume", description: "Switch to an earlier session", argumentHint: "[id]", run: resume },
  {
    name: "rewind",
    description: "Go back to before one of your prompts",
    argumentHint: "[number] [--files]",
    run: rewind,
  },
  { name: "diff", description: "Show what agents have changed", argumentHint: "[child]", yields: true, run: diff },
  {
    name: "undo",
    description: "Take back the last prompt's changes, or a child's",
    argumentHint: "[child]",
    yields: true,
    run: undo,
  },
  { name: "redo", description: "Bring back what was undone", yields: true, run: redo },
  { name: "retry", description: "Try again now, after a usage limit", run: retry },
  { name: "clear", aliases: ["new"], description: "Start a new session", run: clear },
  {
    name: "mcp",
    description: "Show the MCP servers, and reconnect them",
    argumentHint: "[reconnect|login NAME]",
    run: mcpCommand,
  },
];

function builtIn(typed: string): BuiltIn | undefined {
  return BUILT_IN.find(({ name, aliases }) => name === typed || aliases?.includes(typed));
}

/** Core expands it, as it does a skill. */
const INIT = { name: "init", description: "Write this project's AGENTS.md", argumentHint: "[wishes]" };

type Prompts = Pick<Configuration, "skills" | "workflows">;

export function listCommands(configuration: Prompts, ofPlugins: readonly SlashCommand[] = []): SlashCommand[] {
  const others = builtInsAndPrompts(configuration).filter(({ name }) => !ofPlugins.some((each) => each.name === name));
  return [...others, ...withShortNames(ofPlugins, others)];
}

function builtInsAndPrompts({ skills, workflows = [] }: Prompts): SlashCommand[] {
  const isFree = (name: string): boolean => !builtIn(name) && !skills.some((skill) => skill.name === name);
  const offered = skills.filter(({ userInvocable }) => userInvocable !== false);
  const isTaken = (name: string): boolean => offered.some((skill) => [skill.name, ...skill.aliases].includes(name));
  const builtIns = BUILT_IN.filter(({ name, yields }) => !(yields && isTaken(name)));
  const prompts = offered
    .filter(({ name }) => !builtIns.some((each) => each === builtIn(name)))
    .map(({ name, description, argumentHint, aliases }) => ({
      name,
      description,
      argumentHint,
      ...(aliases.length > 0 && { aliases }),
    }));
  return [
    ...builtIns.map(({ run: _run, yields: _yields, ...command }) => ({ ...command, source: "built-in" as const })),
    ...[...(isTaken(INIT.name) ? [] : [INIT]), ...prompts].map((command) => ({ ...command, source: "skill" as const })),
    // To a front end a workflow is as a skill: a prompt to send.
    ...workflows
      .filter(({ name }) => isFree(name))
      .map(({ name, description }) => ({ name, description: `Workflow: ${description}`, source: "skill" as const })),
  ];
}

export async function runCommand(context: Context, name: string, argument: string): Promise<CommandResult> {
  const command = builtIn(name);
  if (command) return command.run(context, argument);
  const { session, signal } = context;
  const ofPlugin = listCommands(session.configuration, session.extensions.commands()).find(
    (each) => each.plugin && [each.name, each.aliases?.[0]].includes(name),
  );
  if (ofPlugin) return session.extensions.runCommand(ofPlugin.name, argument, signal);
  const names = BUILT_IN.map((each) => each.name).join(", ");
  throw new CoveyError(`"${name}" is not a built-in command. Those are ${names}. A skill is sent as a prompt.`, {
    code: "usage",
  });
}

/** The models that the settings name, and the default of each provider that can be used. */
export function knownModels(covey: Pick<Covey, "configuration" | "providers">): string[] {
  const { model, providers, modelAliases } = covey.configuration.settings;
  const offered = covey
    .providers()
    .filter(({ unavailable }) => !unavailable)
    .flatMap(({ name, defaultModel }) =>
      [defaultModel ?? [], Object.keys(providers[name]?.models ?? {})].flat().map((id) => `${name}/${id}`),
    );
  return [...new Set([model ?? [], offered, Object.values(modelAliases)].flat())];
}

async function retry({ session, state }: Context): Promise<CommandResult> {
  if (!state.pause) return { kind: "nothing", text: "Nothing is paused." };
  // Setting the model lets held agents try again. `carryOn` would also restart a root that the person had interrupted.
  await session.setModel(state.model);
  return { kind: "done", text: "Trying again." };
}

function costReport({ state: { agents, totals } }: Context): CommandResult {
  const kindOf = ({ parentId, type }: AgentSummary): string => (parentId ? type : "main");
  const rows = [...new Set(agents.map(kindOf))].map((kind) => {
    const ofKind = agents.filter((agent) => kindOf(agent) === kind);
    return costRow(kind, ofKind);
  });
  const { usage, savedUsd, contextSavedTokens } = totals;
  const notes = [
    `Input ${formatTokens(usage.input)}, output ${formatTokens(usage.output)}, cache read ${formatTokens(usage.cacheRead)}, cache written ${formatTokens(usage.cacheWrite)}.`,
    savedUsd > 0 && `The cache saved ${formatCost(savedUsd)}.`,
    contextSavedTokens > 0 && `Children kept ${formatTokens(contextSavedTokens)} tokens out of their parents' context.`,
  ];
  const table = [["kind", "agents", "tokens", "cost"], ...rows, costRow("total", agents)];
  return { kind: "report", title: "Cost of this session", table, text: notes.filter(Boolean).join("\n") };
}

function costRow(name: string, agents: readonly AgentSummary[]): string[] {
  const sum = (of: (agent: AgentSummary) => number): number => agents.reduce((total, agent) => total + of(agent), 0);
  const cost = agents.some(({ costUsd }) => costUsd === null) ? null : sum(({ costUsd }) => costUsd ?? 0);
  return [name, String(agents.length), formatTokens(sum(({ usage }) => totalTokens(usage))), formatCost(cost)];
}

async function resume({ covey: { ports }, state }: Context, typed: string): Promise<CommandResult> {
  if (typed) {
    const { id } = await findSession(ports.store, typed);
    if (id === state.id) return { kind: "nothing", text: "That is this session." };
    return { kind: "switch", options: { resume: id }, running: runningTasks(state) };
  }
  const options = (await ports.store.list({ cwd: state.cwd, limit: MAX_SESSIONS_LISTED }))
    .filter(({ id }) => id !== state.id)
    .map(({ id, title, updatedAt, live }) => ({
      label: oneLine(title, LABEL_LENGTH) || "(untitled)",
      detail: `${ago(ports.clock.now() - updatedAt)} · ${id.slice(0, 8)}${live ? " · open elsewhere" : ""}`,
      value: id,
    }));
  if (options.length === 0) return { kind: "nothing", text: "This folder has no other session." };
  return { kind: "choice", title: "Resume a session", options };
}

function clear({ state }: Context): CommandResult {
  return { kind: "switch", options: { model: state.model, permissionMode: state.mode }, running: runningTasks(state) };
}

function runningTasks({ agents, jobs }: SessionState): number {
  return agents.filter(({ status }) => status === "running").length + jobs.length;
}

async function rewind({ covey, session, state }: Context, typed: string): Promise<CommandResult> {
  const { flags, words } = parse(typed, ["--files", "--files-only", "--choose"]);
  const number = words.join(" ");
  const points = await session.rewindPoints();
  if (points.length === 0) return { kind: "nothing", text: "There is no prompt to go back to." };
  // A point's own text also holds what hooks and reminders added, in the blocks after the first.
  const prompts = transcriptOf(await session.log(state.agents[0]?.id ?? "")).flatMap(({ seq, entry }) =>
    entry.type === "mail" && entry.mail.kind === "prompt"
      ? { seq, text: entry.mail.typed ?? textOf(entry.mail.content.slice(0, 1)) }
      : [],
  );
  const typedAt = (at: number): string => prompts.flatMap(({ seq, text }) => (seq === at ? text : [])).join("\n");
  if (!number) {
    const { files = [] } = (flags.size === 0 && (await session.diff().catch(() => undefined))) || {};
    const more = files.length > 0 ? ["--choose"] : [...flags];
    const options = points.map(({ seq, at }, index) => ({
      label: oneLine(typedAt(seq), LABEL_LENGTH),
      detail: ago(covey.ports.clock.now() - at),
      value: [index + 1, ...more].join(" "),
    }));
    const text = `What was started since is stopped.${more.length > 0 ? "" : " Files stay as they are."}`;
    return { kind: "choice", title: "Rewind to before which prompt?", text, options: options.reverse() };
  }
  const point = points[Number(number) - 1];
  if (!point) {
    throw new CoveyError(
      `There is no prompt "${number}". Give a number from 1 to ${points.length}, or none to choose.`,
      {
        code: "usage",
      },
    );
  }
  if (flags.has("--choose")) {
    const options = [
      { label: "The conversation", detail: "files stay as they are", value: number },
      { label: "The conversation and the files", value: `${number} --files` },
      { label: "The files", detail: "the conversation stays", value: `${number} --files-only` },
    ];
    return { kind: "choice", title: "Rewind what?", options };
  }
  const conversation = !flags.has("--files-only");
  const report = await session.rewind(point.seq, { conversation, files: flags.size > 0 });
  const files = report ? formatUndo(report, "undo", MAX_FILES_LISTED) : "Files are as they were left.";
  if (report?.status === "conflict") throw new CoveyError(files, { code: "conflict" });
  if (!conversation) return { kind: "done", text: files };
  return { kind: "done", text: `The conversation was rewound. ${files}`, draft: typedAt(point.seq) };
}

function ago(ms: number): string {
  const unit = TIME_UNITS.find(([, length]) => ms >= length);
  return unit ? `${plural(Math.floor(ms / unit[1]), unit[0])} ago` : "just now";
}
