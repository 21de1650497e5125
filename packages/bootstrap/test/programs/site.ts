// A repository whose profile `guest` is run by a program that does what its task says: see fixtures/guest.mjs.
import { readFileSync } from "node:fs";
import { createCovey } from "../../src/index.js";
import { type Content, MODELS, Repository } from "../repository.js";
import { profile } from "../site.js";

const GUEST = readFileSync(new URL("../fixtures/guest.mjs", import.meta.url), "utf8");
export const KEY = "the-real-provider-key";

interface Options {
  traits?: string[];
  fields?: string;
  entry?: object;
  settings?: object;
  files?: Record<string, Content>;
}

export const js = (code: string): string => `<js>${code}</js>`;

export class ProgramSite extends Repository {
  constructor({ traits = [], fields = "", entry, settings, files }: Options = {}) {
    super({
      "~/tools/guest.mjs": GUEST,
      "~/.covey/agents/guest.md": profile("guest", `program: guest\n${fields}`),
      ...files,
    });
    const guest = { command: "node", args: ["~/tools/guest.mjs", ...traits], ...entry };
    this.write("~/.covey/settings.json", { ...settings, programs: { guest, ...settings?.programs } });
  }

  async open({ script = {}, covey: options = {}, ...session } = {}) {
    this.server ??= await this.model(script, { apiKey: KEY, honourOutputLimit: true });
    const covey = await createCovey({ cwd: this.cwd, env: this.env, ...options });
    this.onDispose(() => covey.close());
    return covey.openSession({ model: MODELS.anthropic, ...session });
  }

  /** Runs the code as one child of a new session. */
  async run(code: string, { delegate, ...options } = {}) {
    const session = await this.open(options);
    const outcome = await session.delegate({ agent: "guest", prompt: js(code), ...delegate });
    return { ...outcome, session, summary: session.agent(outcome.agentId) };
  }
}

/** Resolves when a child has said this. */
export function whenSaid(session, text: string): Promise<string> {
  return new Promise((resolve) =>
    session.on((event) => event.type === "delta" && event.text === text && resolve(event.agentId)),
  );
}
