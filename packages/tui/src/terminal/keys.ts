/** What the person did. A key's name is such as `up`, `ctrl+c` or `shift+tab`; rows and columns count from 0. */
export type Key =
  | { name: "text" | "paste"; text: string }
  | { name: "click"; text?: undefined; column: number; row: number }
  | { name: NamedKey; text?: undefined };

type Plain = (typeof FINALS)[keyof typeof FINALS] | (typeof NUMBERED)[keyof typeof NUMBERED] | Control;
type Control = "enter" | "escape" | "backspace" | "tab" | "wheelup" | "wheeldown";
type NamedKey = Plain | `${"ctrl" | "alt" | "shift"}+${string}`;

const ESC = "\x1b";
const PASTE_START = `${ESC}[200~`;
const PASTE_END = `${ESC}[201~`;
const FINALS = { A: "up", B: "down", C: "right", D: "left", H: "home", F: "end" } as const;
const NUMBERED = { 1: "home", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end" } as const;
const CONTROLS: Record<number, Control> = { 8: "backspace", 9: "tab", 13: "enter", 27: "escape", 127: "backspace" };
/** These follow an ESC. */
const SEQUENCE = /^(?:\[([0-?]*)[ -/]*([@-~])|O([@-~]))/;
const UNFINISHED = /^(?:\[[0-?]*[ -/]*|O)?$/;
const LONGEST_SEQUENCE = 64;

/** Turns a terminal's input into keys, however it was cut into chunks. */
export class KeyDecoder {
  #rest = "";
  #isPasting = false;

  /** Whether the buffered input is either Esc or the start of an escape sequence. Only a timeout can tell. */
  get isUndecided(): boolean {
    return !this.#isPasting && this.#rest !== "";
  }

  push(chunk: string): Key[] {
    const keys: Key[] = [];
    this.#rest += chunk;
    for (let length = -1; length !== 0 && this.#rest !== ""; this.#rest = this.#rest.slice(length)) {
      length = this.#isPasting ? this.#readPaste(keys) : this.#readKey(keys);
    }
    return keys;
  }

  /** Decodes the buffered input once that timeout has passed. */
  flush(): Key[] {
    if (!this.isUndecided) return [];
    const keys: Key[] = this.#rest === ESC ? [{ name: "escape" }] : [];
    this.#rest = "";
    return keys;
  }

  #readPaste(keys: Key[]): number {
    const end = this.#rest.indexOf(PASTE_END);
    if (end < 0) return 0;
    keys.push({ name: "paste", text: this.#rest.slice(0, end).replace(/\r\n?/g, "\n") });
    this.#isPasting = false;
    return end + PASTE_END.length;
  }

  /** Gives how much it read: nothing if the key is not yet whole. */
  #readKey(keys: Key[]): number {
    const input = this.#rest;
    const text = /^\P{Cc}+/u.exec(input)?.[0];
    if (text || input[0] !== ESC) {
      keys.push(text ? { name: "text", text } : { name: controlName(input.charCodeAt(0)) });
      return text?.length ?? 1;
    }
    this.#isPasting = input.startsWith(PASTE_START);
    if (this.#isPasting) return PASTE_START.length;

    const after = input.slice(1, LONGEST_SEQUENCE);
    const [sequence, parameters = "", final, shortFinal] = SEQUENCE.exec(after) ?? [];
    if (sequence) {
      const key = sequenceKey(parameters, final ?? shortFinal ?? "");
      if (key) keys.push(key);
      return 1 + sequence.length;
    }
    if (input.length < LONGEST_SEQUENCE && UNFINISHED.test(after)) return 0;
    const withAlt = after[0] === ESC ? undefined : (CONTROLS[after.charCodeAt(0)] ?? /^[bdf]/.exec(after)?.[0]);
    keys.push({ name: withAlt ? `alt+${withAlt}` : "escape" });
    return withAlt ? 2 : 1;
  }
}

function controlName(code: number): NamedKey {
  return CONTROLS[code] ?? `ctrl+${String.fromCharCode(code + 64).toLowerCase()}`;
}

function sequenceKey(parameters: string, final: string): Key | undefined {
  if (final === "Z") return { name: "shift+tab" };
  const [first = 0, second = 1, third = 0] = parameters.replace("<", "").split(";").map(Number);
  if (parameters.startsWith("<")) {
    if (first === 64 || first === 65) return { name: first === 64 ? "wheelup" : "wheeldown" };
    return first === 0 && final === "M" ? { name: "click", column: second - 1, row: third - 1 } : undefined;
  }
  // Two ways in which terminals report such keys as Shift-Enter.
  const code = final === "u" ? first : final === "~" && first === 27 ? third : undefined;
  const names: Record<string, Plain | undefined> = final === "~" ? NUMBERED : FINALS;
  const plain = code === undefined ? names[final === "~" ? first : final] : CONTROLS[code];
  const modifier = (["shift", "alt", "ctrl"] as const).findLast((_, bit) => (second - 1) & (1 << bit));
  return plain && { name: modifier ? `${modifier}+${plain}` : plain };
}
