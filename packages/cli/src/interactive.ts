import { trustProject } from "@covey/bootstrap";
import { type Covey, CoveyError } from "@covey/contracts";
import type { Farewell, TerminalUi } from "@covey/tui";
import { type Cli, faultLines } from "./cli.js";
import { runDemo } from "./commands/demo.js";
import type { SessionFlags } from "./flags.js";
import { relaunched } from "./hosting/terminal.js";
import { chat, sayFarewell } from "./interactive/chat.js";
import { askForModel, askForTrust } from "./interactive/first-questions.js";
import { hasTerminal, withUi } from "./interactive/with-ui.js";
import { withSetup } from "./session-hooks.js";
import { enterSessionFolder, hasModel, sessionOptions } from "./session-options.js";

const MOST_DIAGNOSTICS = 3;

/** `covey` without `-p`. */
export async function runInteractive(cli: Cli, task: string, given: SessionFlags): Promise<void> {
  if (!hasTerminal(cli)) {
    throw new CoveyError(`The terminal UI needs a terminal. Without one, use ${cli.name} -p "task".`, {
      code: "usage",
    });
  }
  if (await relaunched(cli)) return;
  const flags = await enterSessionFolder(cli, given);
  const ending = await withUi(cli, async (ui) => {
    const first = await cli.withCovey(flags, async (covey) => {
      const answer = await askForTrust(ui, covey);
      return answer === "ignore" ? converse(cli, ui, covey, task, flags) : answer;
    });
    if (first !== "trust") return first;
    await trustProject(cli);
    return cli.withCovey(flags, (covey) => converse(cli, ui, covey, task, flags));
  });
  if (ending === "demo") await runDemo(cli, cli.cwd);
  else if (ending) sayFarewell(cli, ending);
}

/** Gives nothing if there is no session to come back to. */
async function converse(
  cli: Cli,
  ui: TerminalUi,
  covey: Covey,
  task: string,
  flags: SessionFlags,
): Promise<Farewell | "demo" | undefined> {
  const session = await sessionOptions(covey, flags);
  if (!session.resume && !flags.agent && !hasModel(covey, flags)) {
    const choice = await askForModel(ui, covey);
    if (typeof choice !== "object") return choice;
    session.model = choice.model ?? session.model;
  }
  return chat(cli, ui, {
    covey: withSetup(covey, flags),
    name: cli.name,
    session,
    task: task.trim(),
    notices: notices(covey, cli.name),
  });
}

function notices({ configuration }: Covey, name: string): string[] {
  const { awaitingTrust, trusted } = configuration;
  return [
    ...faultLines(configuration, MOST_DIAGNOSTICS, name),
    ...(awaitingTrust.length > 0
      ? [
          `${trusted ? "Part of this" : "This"} project is not trusted. See \`${name} trust --show\` for what is ignored.`,
        ]
      : []),
  ];
}
