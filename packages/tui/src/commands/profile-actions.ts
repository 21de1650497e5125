import { CoveyError, messageOf, type Profile } from "@covey/contracts";
import * as services from "@covey/services";
import type { Chat } from "../chat/chat.js";
import type { Option } from "../dialogs/menu.js";
import { editExternally } from "../terminal/external-editor.js";
import { paragraph } from "../text/wrap.js";
import { offerChoice } from "./session-commands.js";

export function profileActions(chat: Chat, profile: Profile): Option<() => Promise<unknown>>[] {
  const general = [
    { label: profile.enabled ? "Disable" : "Enable", value: () => toggle(chat, profile) },
    { label: "Set the model", value: () => setModel(chat, profile) },
  ];
  if (profile.source !== "user" && profile.source !== "project") return general;
  const edit = (title: string, initial: string, changes: (text: string) => services.ProfileChanges) => () =>
    chat.dialogs.askUntil({ title, initial }, (text) => services.editProfile(profile, changes(text)));
  const tools = profile.tools?.join(", ") ?? "";
  return [
    ...general,
    {
      label: "Edit the description",
      value: edit("Description", profile.description, (description) => ({ fields: { description } })),
    },
    {
      label: "Edit the prompt",
      value: edit("Prompt (ctrl+j for a new line)", profile.prompt.trim(), (prompt) => ({ prompt })),
    },
    {
      label: "Edit the tools",
      value: edit("Tools, with commas (none: its parent's)", tools, (text) => ({ fields: { tools: text || null } })),
    },
    { label: "Open in $EDITOR", value: () => editFile(chat, profile) },
    { label: "Remove", value: () => remove(chat, profile) },
  ];
}

/** Gives the new profile's name. */
export async function createAgent(chat: Chat): Promise<string | undefined> {
  const { dialogs } = chat;
  const { paths, profiles } = chat.configuration;
  const scope = await dialogs.choose({
    title: "Where should the profile be kept?",
    options: [
      { label: "In this project", detail: "for everyone who works on it", value: "project" as const },
      { label: "In your Covey home", detail: "for all your projects", value: "user" as const },
    ],
  });
  const name =
    scope &&
    (await dialogs.askUntil({ title: "Name", placeholder: "such as reviewer" }, (text) => {
      if (!/^[\p{L}\p{N}][\p{L}\p{N} _-]*$/u.test(text)) throw new CoveyError('Use letters, digits and "-".');
      if (profiles.some((each) => each.name === text && each.source === scope))
        throw new CoveyError("That name is taken.");
      return text;
    }));
  const description = name && (await dialogs.askUntil({ title: "When should it be used?" }, required));
  if (!scope || !name || !description) return undefined;
  return dialogs.askUntil({ title: "Its prompt (ctrl+j for a new line)" }, async (text) => {
    const { profile } = await services.createProfile({ name, description, scope, prompt: required(text) }, paths);
    chat.remark(
      `Wrote ${profile.path}. In this session, ask for ${profile.name} by name. New sessions list it to the model.`,
    );
    return profile.name;
  });
}

function required(text: string): string {
  if (!text) throw new CoveyError("This cannot be empty.");
  return text;
}

async function toggle(chat: Chat, profile: Profile): Promise<void> {
  await services.setAgentEnabled(profile.name, !profile.enabled, chat.configuration.paths.coveyHome);
  await chat.reload();
  // If it is still disabled, its own file has `disable: true`, as OpenCode's profiles can.
  if (!profile.enabled && !services.findAgent(chat.configuration.profiles, profile.name).enabled) {
    await services.editProfile(profile, { fields: { disable: null } });
  }
}

function setModel(chat: Chat, profile: Profile): Promise<void> {
  const first = { label: "inherit", detail: "its parent's model", value: "inherit" };
  const options = [first, ...services.knownModels(chat.covey).map((value) => ({ label: value, value }))];
  const other = "provider/model, with $level for reasoning";
  return offerChoice(chat, { title: `Model of ${profile.name}`, options, other }, (model) => {
    chat.covey.checkModel(model);
    return services.setAgentModel(profile, model, chat.configuration.paths.coveyHome);
  });
}

/** The file is replaced only by text that loads. Other text goes back to the editor. */
async function editFile({ covey, dialogs, context: { screen } }: Chat, profile: Profile): Promise<void> {
  const original = await covey.ports.files.read(services.profileFileOf(profile).path);
  for (let text = original; ; ) {
    text = await screen.terminal.handOver(() => editExternally(text, screen.env));
    const fault = await services.replaceProfile(profile, original, text).then(() => "", messageOf);
    if (!fault) return;
    if (!(await dialogs.confirm({ title: "Not saved", body: (width) => paragraph(fault, width) }, "Edit it again")))
      return;
  }
}

async function remove(chat: Chat, profile: Profile): Promise<void> {
  if (!(await chat.dialogs.confirm({ title: `Remove ${profile.name}?` }, "Remove it"))) return;
  const copy = services.removeProfile(profile, chat.configuration.paths.coveyHome);
  chat.remark(`Removed ${profile.name}. A copy is at ${copy}`);
}
