import { storeKey } from "@covey/bootstrap";
import { type Covey, CoveyError } from "@covey/contracts";
import type { TerminalUi } from "@covey/tui";

/** Undefined if the person leaves. */
export async function askForTrust(ui: TerminalUi, { configuration }: Covey): Promise<"trust" | "ignore" | undefined> {
  const { awaitingTrust, paths } = configuration;
  if (awaitingTrust.length === 0) return "ignore";
  return ui.choose<"trust" | "ignore">({
    title: "Do you trust this project?",
    text: [
      `${paths.projectRoot} asks for what follows. Some of it may run commands as you. A change asks again.`,
      "",
      ...awaitingTrust.map((claim) => `- ${claim}`),
    ].join("\n"),
    // The safe answer comes first, since an Enter may have been typed ahead.
    options: [
      { label: "Go on without these", value: "ignore" },
      { label: "Trust it", value: "trust" },
    ],
  });
}

/** For a start with no key. Gives the model to use, if not the default one. Undefined if the person leaves. */
export async function askForModel(
  ui: TerminalUi,
  covey: Covey,
  problem?: string,
): Promise<{ model?: string } | "demo" | undefined> {
  const choice = await ui.choose<"demo" | "name" | "login" | undefined>({
    title: "No model provider has a key yet",
    text: [
      ...(problem ? [problem, ""] : []),
      "Log in with an API key, or set a variable and start again:",
      "  ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY, …",
      "",
      "A model on this machine needs no key, and nor does the demo.",
    ].join("\n"),
    options: [
      { label: "Run the demo: children survey this folder, and change nothing", value: "demo" },
      { label: "Name a model, such as one in Ollama", value: "name" },
      { label: "Log in: store a provider's key, which only you can read", value: "login" },
      { label: "Leave", value: undefined },
    ],
  });
  if (choice !== "name" && choice !== "login") return choice;
  const chosen = choice === "name" ? await askForName(ui, covey, "ollama") : await logIn(ui, covey);
  return typeof chosen === "object" ? chosen : askForModel(ui, covey, chosen);
}

function askForName(ui: TerminalUi, covey: Covey, provider: string): Promise<{ model: string } | undefined> {
  return ui.ask({ title: "Model", placeholder: `${provider}/<model>` }, (model) => {
    if (!model.includes("/")) throw new CoveyError("Write provider/model, such as ollama/qwen3.");
    covey.checkModel(model);
    return { model };
  });
}

/** Gives text if the provider needs more than its key. */
async function logIn(ui: TerminalUi, covey: Covey): Promise<{ model?: string } | string | undefined> {
  const logins = covey.logins().map(({ provider }) => provider);
  const wanting = covey.providers().filter(({ name, unavailable }) => unavailable && logins.includes(name));
  const provider = await ui.choose({
    title: "Whose key is it?",
    text: "",
    options: wanting.map(({ name }) => ({ label: name, value: name })),
  });
  if (!provider) return undefined;
  const question = { title: `API key for ${provider}`, placeholder: "paste it here", secret: true };
  if (!(await ui.ask(question, (key) => storeKey(covey.configuration.paths, provider, key)))) return undefined;
  await covey.reload();
  const { unavailable, defaultModel } = covey.providers().find(({ name }) => name === provider) ?? {};
  if (unavailable) return `The key is stored. ${unavailable}`;
  return defaultModel ? {} : askForName(ui, covey, provider);
}
