import { dirname, join } from "node:path";
import { type Agent, type Host, messageOf, type Outcome, type SessionEvent } from "@covey/contracts";
import { renderReply } from "@covey/internal";
import { isBackground } from "./notes.js";
import { mayBeCut, outputFileOf } from "./reports.js";

/**
 * A background child's output file shows its steps while it works, and its whole answer when it has ended.
 * A foreground child has one only if its answer is too long to hand over.
 */
export class OutputFiles {
  readonly #host: Host;
  readonly #writes = new WeakMap<Agent, Promise<void>>();

  constructor(host: Host) {
    this.#host = host;
  }

  pathOf(child: Agent): string {
    return outputFileOf(this.#host, child.id);
  }

  launch(child: Agent): Promise<void> {
    const { outcome } = child.state;
    if (!child.active && outcome) return this.#writeOutcome(child, outcome);
    const finishing = this.#writes.get(child);
    if (finishing) return finishing;
    return this.#write(child, async (file) => {
      await this.#host.ports.files.append(file, "");
      await this.#writeMetadata(child, "running");
    });
  }

  follow(event: SessionEvent): void {
    if (event.type !== "entry") return;
    const child = this.#host.agent(event.agentId);
    if (!child?.active || !isBackground(child.state)) return;
    const { entry } = event;
    const { files } = this.#host.ports;
    if (entry.type === "reply") this.#write(child, (file) => files.append(file, `${renderReply(entry.parts)}\n`));
    if (entry.type === "delivered" && child.state.runs > 0 && !child.state.lastReply) {
      this.#write(child, async (file) => {
        await files.append(file, "\n[Resumed]\n");
        await this.#writeMetadata(child, "running");
      });
    }
  }

  finish(child: Agent, outcome: Outcome): Promise<void> | undefined {
    const isWanted =
      child.parent && !child.state.spec.detached && (isBackground(child.state) || mayBeCut(outcome.text));
    return isWanted ? this.#writeOutcome(child, outcome) : undefined;
  }

  #writeOutcome(child: Agent, { status, text, cause }: Outcome): Promise<void> {
    return this.#write(child, async (file) => {
      await this.#host.ports.files.write(file, cause ? `${status}: ${cause.message}\n\n${text}` : text);
      await this.#writeMetadata(child, status);
    });
  }

  #writeMetadata(child: Agent, status: string): Promise<void> {
    const { spec, usage, costUsd, toolUses } = child.state;
    const { type, description, name, callId } = spec;
    const metadata = {
      agentId: child.id,
      type,
      description,
      name,
      toolUseId: callId,
      status,
      toolUses,
      usage,
      costUsd,
    };
    const file = join(dirname(this.pathOf(child)), "metadata.json");
    return this.#host.ports.files.write(file, `${JSON.stringify(metadata, null, 2)}\n`);
  }

  /** One child's writes go in order. The log has all that they hold, so a failure is only a warning. */
  #write(child: Agent, task: (file: string) => Promise<void>): Promise<void> {
    const path = this.pathOf(child);
    const done = (this.#writes.get(child) ?? Promise.resolve())
      .then(() => task(path))
      .catch((error) => {
        const message = `An agent's output file could not be written: ${messageOf(error)}`;
        this.#host.emit({ type: "diagnostic", diagnostic: { path, severity: "warning", message } });
      });
    this.#writes.set(child, done);
    return done;
  }
}
