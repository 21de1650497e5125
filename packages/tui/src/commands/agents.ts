import { messageOf, type ProfileSummary } from "@covey/contracts";
import type { Chat } from "../chat/chat.js";
import { BOLD, DIM, type Line, oneLineSpan, span } from "../text/line.js";
import { paragraph, wrap } from "../text/wrap.js";
import { createAgent, profileActions } from "./profile-actions.js";

export async function browseAgents(chat: Chat): Promise<void> {
  const { dialogs } = chat;
  let name: string | null | undefined;
  do {
    const profiles = (await chat.reload()).map((profile) => ({
      label: [oneLineSpan(profile.name, profile.enabled ? {} : DIM)],
      detail: [profile.source, !profile.enabled && "disabled", profile.model, profile.description]
        .filter(Boolean)
        .join(" · "),
      value: profile.name,
    }));
    const options = [{ label: "+ New profile", value: null }, ...profiles];
    name = await dialogs.choose<string | null>({ title: "Profiles", kind: "search", options, initial: name });
    if (name === null) name = (await createAgent(chat)) ?? null;
    if (name) await showProfile(chat, name);
  } while (name !== undefined);
}

/** Stays open, showing each change, until the person goes back or the profile is gone. */
async function showProfile(chat: Chat, name: string, fault?: string): Promise<void> {
  const profile = (await chat.reload()).find((each) => each.name === name);
  if (!profile) return;
  const faults = [fault ?? [], profile.faults].flat();
  const options = profileActions(chat, profile);
  const action = await chat.dialogs.choose({
    title: [oneLineSpan(name, BOLD), span(` · ${profile.source} · ${profile.enabled ? "enabled" : "disabled"}`, DIM)],
    body: (width) => [
      ...faults.flatMap((text) => paragraph(text, width, { color: "red" })),
      ...profileLines(profile, width),
    ],
    options,
    // One Enter too many, as after making a profile, must not disable it.
    initial: options[profile.enabled ? 1 : 0]?.value,
    escape: "back",
  });
  if (action) await showProfile(chat, name, await action().then(() => undefined, messageOf));
}

function profileLines({ description, model, tools, path, prompt }: ProfileSummary, width: number): Line[] {
  const fields = { model: model ?? "its parent's", tools: tools?.join(", ") ?? "its parent's", file: path };
  return [
    ...paragraph(description, width),
    ...Object.entries(fields).flatMap(([name, value]) =>
      value ? wrap([span(`${name}: `, DIM), span(value)], width) : [],
    ),
    [],
    ...paragraph(prompt.trim(), width, DIM),
  ];
}
