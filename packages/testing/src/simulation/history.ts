import type { Entry, Mail, Outcome, ToolCall } from "@covey/contracts";
import { partsOf } from "../script/conversation.js";
import type { RequestLog } from "../script/player.js";
import type { ScriptedRequest } from "../script/script.js";
import { isChore } from "./actor.js";
import type { World } from "./world.js";

type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;

/** These may show a result again, when the model asks for it. */
const LOOK_UPS = ["TaskOutput", "TaskStop"];

/** The answers in a text, in order. */
export function answersIn(text: string): string[] {
  return text.match(/ANSWER\([\w.]+\)/g) ?? [];
}

export interface Times {
  unasked: number;
  lookedUp: number;
}

/** One agent's life, as the store and the model saw it. It shares no code with the kernel's own fold. */
export class History {
  readonly id: string;
  readonly marker: string;
  readonly #entries: readonly Entry[];
  readonly #requests: readonly Pick<ScriptedRequest, "turns" | "heard">[];

  constructor(world: World, model: RequestLog, marker: string, id: string) {
    this.id = id;
    this.marker = marker;
    this.#entries = world.conversationOf(marker).map(({ entry }) => entry);
    const requests = model.of(marker).filter((request) => !isChore(request));
    // The last request holds all that the agent ever heard, unless its conversation was compacted.
    this.#requests = [
      ...(this.all("compacted").length > 0 ? requests : requests.slice(-1)),
      ...world.driverPrompts.flatMap((each) => (each.marker === marker ? { turns: [], heard: each.prompt } : [])),
    ];
  }

  all<Type extends Entry["type"]>(type: Type): EntryOf<Type>[] {
    return this.#entries.filter((entry): entry is EntryOf<Type> => entry.type === type);
  }

  get parentId(): string | null {
    return this.all("created")[0]?.parentId ?? null;
  }

  get outcomes(): Outcome[] {
    return this.all("settled").map(({ outcome }) => outcome);
  }

  /** Each run that has ended. */
  get runs(): { outcome: Outcome; entries: Entry[] }[] {
    let entries: Entry[] = [];
    return this.#entries.flatMap((entry) => {
      entries.push(entry);
      if (entry.type !== "settled") return [];
      const run = { outcome: entry.outcome, entries };
      entries = [];
      return run;
    });
  }

  /** One whose last run completed has heard all that was sent to it before then. Any other may have been cut short. */
  get completed(): boolean {
    return this.outcomes.at(-1)?.status === "completed";
  }

  get mail(): Mail[] {
    return this.all("mail").map(({ mail }) => mail);
  }

  /** Its calls, each with the results that it got. */
  get calls(): { call: ToolCall; results: EntryOf<"result">[] }[] {
    const results = this.all("result");
    return this.all("reply")
      .flatMap(({ parts }) => parts.filter((part) => part.type === "call"))
      .map((call) => ({ call, results: results.filter(({ callId }) => callId === call.id) }));
  }

  /** How many times a piece of mail left the inbox: with a delivery, or as the result of the call that spawned its sender. */
  timesTaken({ id }: Mail): Times {
    const times = { unasked: 0, lookedUp: 0 };
    let waiting = false;
    for (const entry of this.#entries) {
      if (entry.type === "mail" && entry.mail.id === id) waiting = true;
      const isTaken = entry.type === "result" && entry.takes === id;
      if (!isTaken && !(entry.type === "delivered" && waiting)) continue;
      times[isTaken && this.#isLookUp(entry.callId) ? "lookedUp" : "unasked"]++;
      waiting = false;
    }
    return times;
  }

  /** The most times that its model saw a token in one request. */
  timesHeard(token: string): Times {
    const most = { unasked: 0, lookedUp: 0 };
    const timesIn = (text: string): number => text.split(token).length - 1;
    for (const { turns, heard } of this.#requests) {
      const results = turns.flatMap((turn) => partsOf(turn, "result"));
      const lookedUp = timesIn(results.flatMap(({ id, text }) => (this.#isLookUp(id) ? [text] : [])).join());
      most.lookedUp = Math.max(most.lookedUp, lookedUp);
      most.unasked = Math.max(most.unasked, timesIn(heard) - lookedUp);
    }
    return most;
  }

  #isLookUp(callId: string): boolean {
    return this.all("reply").some(({ parts }) =>
      parts.some((part) => part.type === "call" && part.id === callId && LOOK_UPS.includes(part.name)),
    );
  }
}
