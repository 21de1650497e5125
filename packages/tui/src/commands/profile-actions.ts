import { CoveyError, messageOf, type ProfileSummary as Profile, type ProfileChange } from "@covey/contracts";
import type { Chat } from "../chat/chat.js";
import type { Option } from "../dialogs/menu.js";
import { editExternally } from "../terminal/external-editor.js";
import { paragraph } from "../text/wrap.js";
import { offerChoice } from "./session-commands.js";

export function profileActions(chat: Chat, profile: Profile): Option<() => Promise<unknown>>[] {
  const general = [
    {
      label: profile.enabled ? "Disable" : "Enable",
      value: () => change(chat, profile, { kind: "enable", enabled: !profile.enabled }),
    },
    { label: "Set the model", value: () => setModel(chat, profile) },
  ];
  if (!profile.isEditable) return general;
  const edit = (title: string, initial: string, field: "description" | "prompt" | "tools") => () =>
    chat.dialogs.askUntil({ title, initial }, (text) => change(chat, profile, { kind: "edit", field, text }));
  const tools = profile.tools?.join(", ") ?? "";
  return [
    ...general,
    {
      label: "Edit the description",
      value: edit("Description", profile.description, "description"),
    },
    {
      label: "Edit the prompt",
      value: edit("Prompt (ctrl+j for a new line)", profile.prompt.trim(), "prompt"),
    },
    {
      label: "Edit the tools",
      value: edit("Tools, with commas (none: its parent's)", tools, "tools"),
    },
    { label: "Open in $EDITOR", value: () => editFile(chat, profile) },
    { label: "Remove", value: () => remove(chat, profile) },
  ];
}

/** Gives the new profile's name. */
export async function createAgent(chat: Chat): Promise<string | undefined> {
  const { dialogs } = chat;
  const profiles = await chat.reload();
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
    const { path } = await change(chat, { name }, { kind: "create", description, scope, prompt: required(text) });
    chat.remark(`Wrote ${path}. In this session, ask for ${name} by name. New sessions list it to the model.`);
    return name;
  });
}

function required(text: string): string {
  if (!text) throw new CoveyError("This cannot be empty.");
  return text;
}

function change({ client }: Chat, { name }: { name: string }, change: ProfileChange): Promise<{ path?: string }> {
  return client.request("changeProfile", { name, change });
}

async function setModel(chat: Chat, profile: Profile): Promise<void> {
  const first = { label: "inherit", detail: "its parent's model", value: "inherit" };
  const options = [first, ...(await chat.client.request("knownModels", {})).map((value) => ({ label: value, value }))];
  const other = "provider/model, with $level for reasoning";
  return offerChoice(chat, { title: `Model of ${profile.name}`, options, other }, async (model) => {
    await change(chat, profile, { kind: "model", model });
  });
}

/** The file is replaced only by text that loads. Other text goes back to the editor. */
async function editFile(chat: Chat, profile: Profile): Promise<void> {
  const {
    dialogs,
    context: { screen },
  } = chat;
  const original = await chat.client.request("profileFile", { name: profile.name });
  for (let text: Uint8Array = Buffer.from(original, "base64"); ; ) {
    text = await screen.terminal.handOver(() => editExternally(text, screen.env));
    const edited = Buffer.from(text).toString("base64");
    const fault = await change(chat, profile, { kind: "replace", original, edited }).then(() => "", messageOf);
    if (!fault) return;
    if (!(await dialogs.confirm({ title: "Not saved", body: (width) => paragraph(fault, width) }, "Edit it again")))
      return;
  }
}

async function remove(chat: Chat, profile: Profile): Promise<void> {
  if (!(await chat.dialogs.confirm({ title: `Remove ${profile.name}?` }, "Remove it"))) return;
  const { path } = await change(chat, profile, { kind: "remove" });
  chat.remark(`Removed ${profile.name}. A copy is at ${path}`);
}
