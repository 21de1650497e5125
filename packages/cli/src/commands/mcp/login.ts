import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { type Covey, CoveyError } from "@covey/contracts";
import { plural } from "@covey/internal";
import { probeServers, signIn, signOut } from "@covey/mcp";
import { type Cli, EXIT } from "../../cli.js";
import type { ConfigurationFlags } from "../../flags.js";

export interface LoginFlags extends ConfigurationFlags {
  browser?: boolean;
}

/** `covey mcp login`. */
export async function login(cli: Cli, { configuration }: Covey, name: string, { browser }: LoginFlags): Promise<void> {
  const config = Object.hasOwn(configuration.mcpServers, name) ? configuration.mcpServers[name] : undefined;
  if (!config) cli.warnOfConfiguration({ configuration });
  await signIn(configuration, name, {
    env: cli.env,
    onPage(url, take) {
      cli.print(`Open this page to sign in to ${name}:\n${url}`);
      cli.warn("If your browser is on another machine, paste here the address that it ends at.");
      if (browser) openInBrowser(cli, url);
      createInterface({ input: process.stdin, terminal: false }).on("line", (line) => {
        if (line.trim() && !take(line)) cli.warn("That address does not belong to this sign-in.");
      });
    },
  });
  const { servers } = await probeServers({ ...configuration, mcpServers: config ? { [name]: config } : {} }, cli);
  const [{ tools = 0, error } = {}] = servers;
  if (!error) return cli.print(`Signed in to ${name}, which has ${plural(tools, "tool")}.`);
  cli.warn(`The sign-in is stored, but ${name} could not be connected: ${error}`);
  cli.exitCode = EXIT.failure;
}

/** `covey mcp logout`. */
export async function logout(cli: Cli, { configuration }: Covey, name: string): Promise<void> {
  if (!(await signOut(configuration, name))) throw new CoveyError(`No sign-in is stored for ${name}.`);
  cli.print(`Deleted the tokens for ${name}. To take back its access too, do so in your account there.`);
}

/** The address has been printed, so it does not matter if this fails. */
function openInBrowser({ env }: Cli, url: string): void {
  if (!env.BROWSER && !process.stderr.isTTY) return;
  const opener = env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  const [command = "", ...args] = existsSync(opener) ? [opener] : opener.trim().split(/\s+/);
  const words = args.includes("%s") ? args.map((word) => (word === "%s" ? url : word)) : [...args, url];
  spawn(command, words, { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
