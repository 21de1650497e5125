import type { Covey } from "@covey/contracts";
import type { Chat } from "../chat/chat.js";
import type { Option } from "../dialogs/menu.js";

export async function chooseModel(chat: Chat, typed: string): Promise<void> {
  const apply = async (model: string): Promise<void> => {
    await chat.session.setModel(model);
    chat.remark(`The model is now ${chat.session.describe().model}.`);
  };
  if (typed) return apply(typed);
  const { model } = chat.session.describe();
  await pickModel(chat, "Model", { label: model, detail: "in use", value: model }, apply);
}

/** Offers `first`, the models that are set up, and a field for any other. */
export async function pickModel(
  { covey, dialogs }: Chat,
  title: string,
  first: Option<string>,
  apply: (model: string) => Promise<void>,
): Promise<void> {
  const known = knownModels(covey).filter((model) => model !== first.value);
  const options = [first, ...known.map((value) => ({ label: value, value })), { label: "Another…", value: null }];
  const chosen = await dialogs.choose<string | null>({ title, options });
  if (chosen) await apply(chosen);
  if (chosen === null)
    await dialogs.askUntil({ title, placeholder: "provider/model, with $level for reasoning" }, apply);
}

function knownModels(covey: Covey): string[] {
  const { model, providers, modelAliases } = covey.configuration.settings;
  const offered = covey
    .providers()
    .filter(({ unavailable }) => !unavailable)
    .flatMap(({ name, defaultModel }) =>
      [defaultModel ?? [], Object.keys(providers[name]?.models ?? {})].flat().map((id) => `${name}/${id}`),
    );
  return [...new Set([model ?? [], offered, Object.values(modelAliases)].flat())];
}
