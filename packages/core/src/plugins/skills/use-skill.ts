import { dirname } from "node:path";
import {
  type Agent,
  type Block,
  CoveyError,
  defineNote,
  type Host,
  type Profile,
  type Skill,
  type SpawnRequest,
  type ToolOutput,
  textOf,
  z,
} from "@covey/contracts";
import { delegationDepth, GENERAL_PURPOSE, HOOKS, inFolder, mentionedFiles } from "@covey/internal";
import { geminiPieces, isGeminiCommand } from "./gemini.js";
import { ARGUMENTS_AS_CODE, commandNotRun, includedFile, OUTCOME_UNKNOWN } from "./prompts.js";
import { switchModel, usableModel } from "./skill-model.js";
import { fillCommand, fillText, piecesOf, usesArguments, withFolderNote } from "./template.js";

/** By use: that its commands have been started. */
export const COMMANDS_BEGUN = defineNote("skills.commands", z.boolean());

/** One use of a skill, by a model or by the person. */
export interface SkillUse {
  skill: Skill;
  args: string;
  agent: Agent;
  host: Host;
  signal: AbortSignal;
  /** The same for the same use after a crash. */
  key: string;
  /** Takes the pictures among the files that it names. Without it they are only named. */
  pictures?: Block[];
}

/** Approves the skill's tools, and gives its text with arguments and the output of its commands filled in. */
export async function renderSkill(use: SkillUse): Promise<string> {
  const { skill, args, agent, host } = use;
  const pieces = isGeminiCommand(skill) ? geminiPieces(skill.body) : piecesOf(skill.body);
  const hasCommands = pieces.some((piece) => "command" in piece);
  if (skill.context !== "fork") {
    host.use(HOOKS)?.adopt(skill, agent);
    switchModel(skill, agent, host);
  }
  if (skill.context !== "fork" || hasCommands) await use.host.permissions.approveForRun(agent, approvalsOf(use));
  // A command may change things, so it is not run again when the call is repeated after a crash.
  const begun = COMMANDS_BEGUN.at(use.key);
  const isRepeat = begun.get(agent);
  if (hasCommands) await begun.set(agent, true);
  let text = "";
  for (const piece of pieces) {
    if ("text" in piece) text += fillText(piece.text, use);
    else if ("file" in piece) text += await includeFile(fillText(piece.file, use), use);
    else text += isRepeat ? commandNotRun(piece.command, OUTCOME_UNKNOWN) : await runCommand(piece.command, use);
  }
  const appended = args === "" || usesArguments(skill.body, use) ? "" : `\n\nARGUMENTS: ${args}`;
  // What its commands print is anyone's words, and names no file.
  const written = pieces.map((piece) => ("text" in piece ? fillText(piece.text, use) : " ")).join("");
  return withFolderNote(skill, text + appended) + (await filesNamedIn(written + appended, use));
}

async function filesNamedIn(text: string, use: SkillUse): Promise<string> {
  const { skill, pictures } = use;
  const blocks = await mentionedFiles(text, { ...use, alsoIn: skill.path && dirname(skill.path) });
  const texts = blocks.map((block) => {
    if (block.type === "text") return block.text;
    return pictures?.push(block) ? "[Its picture follows.]" : "[It is a picture. Read it to see it.]";
  });
  return texts.map((each) => `\n\n${each}`).join("");
}

/** Folders are filled in, and arguments are not: whoever passes those must not choose what is approved. */
function approvalsOf({ skill, host }: Pick<SkillUse, "skill" | "host">): string[] {
  return (skill.allowedTools ?? []).map((rule) => fillText(rule, { skill, host }));
}

async function runCommand(template: string, use: SkillUse): Promise<string> {
  const command = fillCommand(template, use);
  if (command === undefined) return commandNotRun(template, ARGUMENTS_AS_CODE);
  const { content, isError } = await use.host.callTool(use.agent, "Bash", { command }, use.signal);
  use.signal.throwIfAborted();
  return isError ? commandNotRun(command, textOf(content)) : textOf(content).trimEnd();
}

/** As the agent's own call, so that rules and hooks apply. A folder gives the names of its files. */
async function includeFile(path: string, { host, agent, signal }: SkillUse): Promise<string> {
  const info = await host.ports.files.stat(inFolder(agent.state.spec.cwd, path)).catch(() => undefined);
  const { content, isError } = await (info?.kind === "folder"
    ? host.callTool(agent, "Glob", { pattern: "**/*", path }, signal)
    : host.callTool(agent, "Read", { file_path: path }, signal));
  signal.throwIfAborted();
  return includedFile(path, textOf(content), isError);
}

/** The profile that runs a skill with `context: fork`. Throws if the agent may not have children. */
export function profileFor({ skill, agent, host }: SkillUse): Profile {
  const { maxDepth } = host.configuration.settings.subagents;
  if (delegationDepth(agent) >= maxDepth) {
    throw new CoveyError(
      `The skill ${skill.name} runs as a child agent, and subagents.maxDepth (${maxDepth}) allows none at this level.`,
    );
  }
  return host.profile(skill.agent ?? GENERAL_PURPOSE);
}

/** Runs a skill as a child, and gives its answer. */
export async function runAsChild(
  use: SkillUse,
  request: Pick<SpawnRequest, "profile" | "callId" | "detached">,
): Promise<ToolOutput> {
  const { skill, agent, host, key, signal } = use;
  const child = await host.spawn({
    ...request,
    parent: agent,
    key,
    description: `/${skill.name}`,
    prompt: await renderSkill(use),
    model: usableModel(skill, agent, host),
    notes: host.use(HOOKS)?.notesFor(skill),
    signal,
  });
  return resultOf(child, skill, { host, signal });
}

/** Waits for a skill's child, whose first run has the skill's approvals. */
export async function resultOf(
  child: Agent,
  skill: Skill | undefined,
  { host, signal }: Pick<SkillUse, "host" | "signal">,
): Promise<ToolOutput> {
  if (skill && child.state.runs === 0) await host.permissions.approveForRun(child, approvalsOf({ skill, host }));
  return host.resultOf(child, signal);
}
