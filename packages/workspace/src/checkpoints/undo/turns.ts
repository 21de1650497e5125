// Sorts changes into what one undo takes back: those for a prompt, or those that the person or an app began directly.
import { type LogRecord, textOf } from "@covey/contracts";
import { Inbox, oneLine } from "@covey/internal";
import type { Origin } from "../store/log.js";

const SHOWN_CHARACTERS = 60;

interface Prompt {
  seq: number;
  at: number;
  text: string;
  /** Its place in the present conversation. None if it was rewound away. */
  number?: number;
}

export interface Turn {
  subject: string;
  /** Of its prompt, or of the last one before it. */
  seq: number;
  /** Orders the turns that share a `seq`. */
  at: number;
  isRewound: boolean;
}

export class Turns {
  readonly #prompts: Prompt[] = [];
  readonly #turns = new Map<string, Turn>();

  constructor(rootLog: readonly LogRecord[]) {
    const inbox = new Inbox();
    let present: Prompt[] = [];
    for (const record of rootLog) {
      const { entry, seq, at } = record;
      const [first] = inbox.apply(record).filter((each) => each.entry.mail.kind === "prompt");
      if (entry.type === "rewound") present = present.filter((prompt) => prompt.seq < entry.to);
      if (!first) continue;
      const { typed, content } = first.entry.mail;
      const prompt = { seq, at, text: typed ?? textOf(content.slice(0, 1)) };
      this.#prompts.push(prompt);
      present.push(prompt);
    }
    for (const [index, prompt] of present.entries()) prompt.number = index + 1;
  }

  /** The same object for all origins of one turn. */
  of({ askedAt, rootSeq = Number.POSITIVE_INFINITY, direct }: Origin): Turn {
    const prompt = this.#prompts.findLast(({ seq, at }) => seq <= rootSeq && at <= askedAt);
    const seq = prompt?.seq ?? 0;
    const key = `${seq}:${direct}:${direct === "landing" ? askedAt : ""}`;
    const turn = this.#turns.get(key) ?? {
      seq,
      at: direct ? askedAt : 0,
      subject: subjectOf(prompt, direct),
      isRewound: prompt !== undefined && prompt.number === undefined,
    };
    this.#turns.set(key, turn);
    return turn;
  }

  subjectSince(seq: number): string {
    const prompt = this.#prompts.find((each) => each.seq === seq);
    return `${subjectOf(prompt, undefined)} and all since`;
  }
}

export function byLatest(a: Turn, b: Turn): number {
  return b.seq - a.seq || b.at - a.at;
}

function subjectOf(prompt: Prompt | undefined, direct: Origin["direct"]): string {
  if (direct === "landing") return "your landing";
  if (direct || !prompt) return "the work that was started outside a prompt";
  const text = `"${oneLine(prompt.text, SHOWN_CHARACTERS)}"`;
  return prompt.number ? `prompt ${prompt.number} (${text})` : `a rewound prompt (${text})`;
}
