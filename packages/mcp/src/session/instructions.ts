// What servers say about the use of their tools, for the agents that have those tools.
import { type Agent, cutToBytes, type Host, type Tool } from "@covey/contracts";
import { digest, isCoordinator } from "@covey/internal";
import { type Subject, subjectOf } from "./access.js";
import { INSTRUCTIONS_HEADING } from "./prompts.js";
import type { Servers } from "./servers.js";

const MAX_BYTES = 4096;
/** All servers' together, as bytes for each token of the window: about a twentieth of it. */
const BYTES_PER_WINDOW_TOKEN = 0.2;
const SMALL_WINDOW = { tokens: 32_000, bytes: 400 };

export class Instructions {
  constructor(
    private readonly servers: Servers,
    private readonly host: Host,
    private readonly tools: () => readonly Tool[],
  ) {}

  /** `known` is a system prompt, whose servers are left out. */
  async for(subject: Subject, known = ""): Promise<string | undefined> {
    const { host } = this;
    if (isCoordinator(subject.spec)) return undefined;
    const told = known.includes(INSTRUCTIONS_HEADING) ? known : "";
    const spoken = this.servers.all.filter(
      ({ name, offering, isConnected }) =>
        isConnected &&
        offering.instructions?.trim() &&
        !told.includes(headingOf(name)) &&
        this.tools().some((tool) => tool.server === name && host.permissions.admits(tool, subject)),
    );
    if (spoken.length === 0) return undefined;
    const share = Math.min(MAX_BYTES, Math.floor((await this.roomFor(subject)) / spoken.length));
    const parts = spoken.map(({ name, offering: { instructions = "" } }) => {
      const whole = instructions.trim().toWellFormed();
      const start = cutToBytes(whole, share);
      // Its own headings go below Covey's, so that none can pass for a part of the system prompt.
      return `${headingOf(name)}${start.replace(/^#{1,2} /gm, "### ")}${start === whole ? "" : "…"}`;
    });
    return [INSTRUCTIONS_HEADING, ...parts].join("\n\n");
  }

  /** Those of servers that were connected after the agent's system prompt was fixed. */
  missedBy(agent: Agent): Promise<string | undefined> {
    return this.for(subjectOf(agent), agent.state.spec.prompt.system);
  }

  /** As mail, so that the cached prefix holds. The same text is delivered once. */
  async remindRoot(): Promise<void> {
    const { root } = this.host;
    const missed = await this.missedBy(root);
    if (!missed) return;
    const text = `<system-reminder>${missed.replaceAll("<", "&lt;")}</system-reminder>`;
    const id = `mcp-instructions:${digest(missed)}`;
    await root.post({ id, kind: "reminder", quiet: true, content: [{ type: "text", text }] });
  }

  private async roomFor({ spec }: Subject): Promise<number> {
    // An agent with a driver may name no model that can be used.
    const { contextWindow = Number.POSITIVE_INFINITY } = await this.host
      .describeModel(spec.model)
      .catch(() => ({ contextWindow: undefined }));
    return contextWindow < SMALL_WINDOW.tokens ? SMALL_WINDOW.bytes : contextWindow * BYTES_PER_WINDOW_TOKEN;
  }
}

function headingOf(server: string): string {
  return `## Server ${JSON.stringify(server)}\n`;
}
