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

/** For a start with no key. Undefined if the person leaves. */
export async function askForModel(
  ui: TerminalUi,
  covey: Covey,
  name: string,
): Promise<{ model: string } | "demo" | undefined> {
  const choice = await ui.choose<"demo" | "name" | undefined>({
    title: "No model provider has a key yet",
    text: [
      `Set one of these, and start ${name} again:`,
      "  ANTHROPIC_API_KEY, OPENAI_API_KEY, OPENROUTER_API_KEY,",
      "  DEEPSEEK_API_KEY, ZAI_API_KEY",
      "",
      "A model on this machine needs no key, and nor does the demo.",
    ].join("\n"),
    options: [
      { label: "Run the demo: children survey this folder, and change nothing", value: "demo" },
      { label: "Name a model, such as one in Ollama", value: "name" },
      { label: "Leave", value: undefined },
    ],
  });
  if (choice !== "name") return choice;
  const named = await ui.ask({ title: "Model", placeholder: "ollama/<model>" }, (model) => {
    if (!model.includes("/")) throw new CoveyError("Write provider/model, such as ollama/qwen3.");
    covey.checkModel(model);
    return { model };
  });
  return named ?? askForModel(ui, covey, name);
}
