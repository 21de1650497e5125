import type { ModelReply } from "@covey/contracts";

/** The ids of sessions, agents and jobs, which each run makes anew. */
const NAME = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b(?:a|[a-z]+_)[\da-f]{12,14}\b/g;

export function maskNames(text: string): string {
  return text.replace(NAME, "…");
}

/** Which id of this run stands for which of the recording, so that a recorded `SendMessage` finds its child. */
export class Names {
  readonly #present = new Map<string, string>();

  /** Takes two texts that differ only in their ids. */
  learn(recorded: string, present: string): void {
    const names = present.match(NAME) ?? [];
    for (const [index, name] of (recorded.match(NAME) ?? []).entries()) this.#present.set(name, names[index] ?? name);
  }

  translate(reply: ModelReply): ModelReply {
    return JSON.parse(JSON.stringify(reply).replace(NAME, (name) => this.#present.get(name) ?? name));
  }
}
