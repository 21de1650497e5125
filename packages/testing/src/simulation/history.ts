import type { Entry, Mail, Outcome, ToolCall } from "@covey/contracts";
import { partsOf, textSentIn } from "../script/conversation.js";
import type { RequestLog } from "../script/player.js";
import type { World } from "./world.js";

type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;

/** These may show a result again, when the model asks for it. */
const LOOK_UPS = ["TaskOutput", "TaskStop"];

/** One agent's life, as the store and the model saw it. It shares no code with the kernel's own fold. */
export class History {
  readonly id: string;
  readonly marker: string;
  readonly #entries: readonly Entry[];
  /** What its model was told unasked, and in answer to look-ups, by its last request. */
  readonly #told: string;
  readonly #lookedUp: string;

  constructor(world: World, model: RequestLog, marker: string, id: string) {
    this.id = id;
    this.marker = marker;
    this.#entries = world.logOf(marker).map(({ entry }) => entry);
    const turns = model.of(marker).at(-1)?.turns ?? [];
    const lookUps = turns.flatMap((turn) => partsOf(turn, "call")).filter(({ name }) => LOOK_UPS.includes(name));
    const results = turns.flatMap((turn) => partsOf(turn, "result"));
    this.#told = textSentIn(turns);
    this.#lookedUp = results.flatMap(({ id, text }) => (lookUps.some((made) => made.id === id) ? [text] : [])).join();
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
  timesTaken({ id }: Mail): { unasked: number; lookedUp: number } {
    const times = { unasked: 0, lookedUp: 0 };
    const lookUps = this.calls.flatMap(({ call }) => (LOOK_UPS.includes(call.name) ? [call.id] : []));
    let waiting = false;
    for (const entry of this.#entries) {
      if (entry.type === "mail" && entry.mail.id === id) waiting = true;
      const isTaken = entry.type === "result" && entry.takes === id;
      if (!isTaken && !(entry.type === "delivered" && waiting)) continue;
      times[isTaken && lookUps.includes(entry.callId) ? "lookedUp" : "unasked"]++;
      waiting = false;
    }
    return times;
  }

  /** How many times its model saw a token. */
  timesHeard(token: string): { unasked: number; lookedUp: number } {
    const lookedUp = this.#lookedUp.split(token).length - 1;
    return { unasked: this.#told.split(token).length - 1 - lookedUp, lookedUp };
  }
}
