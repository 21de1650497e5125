import { type Covey, CoveyError, type Profile } from "@covey/contracts";
import * as services from "@covey/services";
import type { Cli } from "../../cli.js";
import { warnOf } from "../diagnostics.js";
import { editInEditor } from "./editor.js";
import { changesIn, type FieldFlags } from "./field-flags.js";
import { type AgentFlags, summaryOf } from "./view.js";

export function createAgent(
  cli: Cli,
  name: string,
  flags: AgentFlags & FieldFlags & { user?: boolean },
): Promise<void> {
  return cli.withCovey(flags, async (covey) => {
    const { profiles, paths } = covey.configuration;
    const scope = flags.user || paths.projectRoot === paths.userHome ? "user" : "project";
    const taken = profiles.find((profile) => profile.name === name && profile.source === scope);
    if (taken) throw new CoveyError(`${taken.path} is already called ${name}. Edit it, or choose another name.`);
    const {
      fields,
      prompt = `You are ${name}. Do the task that you are given, then report what you found or changed.`,
    } = checkedChanges(covey, flags) ?? {};
    const saved = await services.createProfile(
      { name, description: `Use it when asked for ${name}`, scope, fields, prompt },
      paths,
    );
    const advice =
      flags.description && flags.prompt ? "" : `\nWrite its description and prompt: ${cli.name} agents edit ${name}`;
    report(cli, saved, `Wrote ${saved.profile.path}${advice}`, flags);
  });
}

export function editAgent(cli: Cli, name: string, flags: AgentFlags & FieldFlags): Promise<void> {
  return cli.withCovey(flags, async (covey) => {
    const profile = services.findAgentFile(covey.configuration, name);
    const changes = checkedChanges(covey, flags);
    const saved = await (changes ? services.editProfile(profile, changes) : editInEditor(cli, profile));
    if (saved) return report(cli, saved, `Saved ${profile.path}`, flags);
    return flags.json ? cli.printJson({ changed: false }, 2) : cli.print("Nothing was changed.");
  });
}

function checkedChanges(covey: Covey, flags: FieldFlags): services.ProfileChanges | undefined {
  const changes = changesIn(flags);
  if (typeof changes?.fields?.model === "string") covey.checkModel(changes.fields.model);
  return changes;
}

function report(
  cli: Cli,
  { profile, diagnostics }: services.SavedProfile,
  message: string,
  { json }: AgentFlags,
): void {
  if (json) cli.printJson({ changed: true, agent: summaryOf(profile), diagnostics }, 2);
  else {
    warnOf(cli, diagnostics);
    cli.print(message);
  }
}

export function removeAgent(cli: Cli, name: string, flags: AgentFlags): Promise<void> {
  return cli.withCovey(flags, async ({ configuration }) => {
    const profile = services.findAgentFile(configuration, name);
    const copy = services.removeProfile(profile, configuration.paths.coveyHome);
    if (flags.json) cli.printJson({ name: profile.name, path: profile.path, copy }, 2);
    else cli.print(`Removed ${profile.path}\nA copy is at ${copy}`);
  });
}

export function switchAgents(cli: Cli, names: string[], enabled: boolean, flags: AgentFlags): Promise<void> {
  return cli.withCovey(flags, async (covey) => {
    const { profiles, paths } = covey.configuration;
    const chosen = names.map((name) => services.findAgent(profiles, name));
    for (const { name } of chosen) await services.setAgentEnabled(name, enabled, paths.coveyHome);
    if (enabled) {
      // If it is still disabled, its own file has `disable: true`, as OpenCode's profiles can.
      for (const profile of await reloaded(covey, chosen)) {
        if (!profile.enabled) await services.editProfile(profile, { fields: { disable: null } });
      }
    }
    if (flags.json) cli.printJson({ agents: (await reloaded(covey, chosen)).map(summaryOf) }, 2);
    else cli.print(`${enabled ? "Enabled" : "Disabled"} ${chosen.map(({ name }) => name).join(", ")}.`);
  });
}

export function setModel(cli: Cli, name: string, typed: string, flags: AgentFlags): Promise<void> {
  return cli.withCovey(flags, async (covey) => {
    const profile = services.findAgent(covey.configuration.profiles, name);
    const model = typed.trim() === "default" ? undefined : typed.trim();
    if (model !== undefined) covey.checkModel(model);
    await services.setAgentModel(profile, model, covey.configuration.paths.coveyHome);
    const [changed = profile] = await reloaded(covey, [profile]);
    const uses = changed.model && changed.model !== "inherit" ? changed.model : "its parent's model";
    if (flags.json) cli.printJson({ agent: summaryOf(changed) }, 2);
    else cli.print(`${changed.name} now uses ${uses}.`);
  });
}

async function reloaded(covey: Covey, profiles: readonly Profile[]): Promise<Profile[]> {
  await covey.reload();
  return profiles.map(({ name }) => services.findAgent(covey.configuration.profiles, name));
}
