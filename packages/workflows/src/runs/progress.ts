import type { Agent, Host } from "@covey/contracts";
import { formatCost, formatTokens, oneLine, plural, savingOf, spendingOf } from "@covey/internal";
import { COUNTS, type Counts, type Pass, WORKFLOW_MESSAGE } from "../notes.js";

const UPDATE_MS = 500;
const MAX_PHASES_SHOWN = 3;
const MAX_WARNINGS = 5;

/** What a pass has done so far: for the person as it runs, and for its caller at the end. */
export class Progress {
  readonly #host: Host;
  readonly #run: Agent;
  readonly #pass: number;
  readonly #carriedOn: Set<string>;
  readonly #counts: Counts = { ran: 0, reused: 0, failed: 0, savedUsd: 0, savedTokens: 0 };
  readonly #phases = new Map<string, { asked: number; answered: number }>();
  readonly #warnings = new Map<string, number>();
  readonly #unsubscribe: () => void;
  #messages = 0;
  #lastLine = "";
  #cancelTimer: (() => void) | undefined;

  /** `carriedOn` has the children that went on in this process, which count as having run. */
  constructor(host: Host, run: Agent, pass: Pass, carriedOn: Set<string>) {
    this.#carriedOn = carriedOn;
    this.#host = host;
    this.#run = run;
    this.#pass = pass.number;
    this.#unsubscribe = host.on((event) => event.type === "entry" && event.entry.type === "reply" && this.#changed());
  }

  asked(phase = ""): void {
    this.#phase(phase).asked++;
    this.#changed();
  }

  /** `hadEnded`: it had ended before this pass was taken up. */
  answered(phase = "", child: Agent | undefined, failure: string | undefined, hadEnded: boolean): void {
    const isOld = !this.#carriedOn.delete(child?.id ?? "") && hadEnded;
    const counts = this.#counts;
    this.#phase(phase).answered++;
    this.#changed();
    const saving = child?.state.outcome && savingOf(child.state.outcome);
    if (failure !== undefined) {
      counts.failed++;
      this.warn(failure);
    }
    if (child && failure === undefined && (saving || isOld)) {
      const { costUsd, tokens } = saving ?? spendingOf(child);
      counts.reused++;
      counts.savedTokens += tokens;
      counts.savedUsd = costUsd === null || counts.savedUsd === null ? null : counts.savedUsd + costUsd;
    } else if (child && !isOld) counts.ran++;
  }

  /** A replay says all its lines again, and those that the person has seen are not repeated. */
  say(kind: "phase" | "log", text: string): void {
    const number = ++this.#messages;
    const last = WORKFLOW_MESSAGE.get(this.#run);
    if (kind === "phase") this.#phase(text);
    this.#lastLine = kind === "log" ? oneLine(text, 120) : "";
    if (last?.pass !== this.#pass || last.number < number)
      WORKFLOW_MESSAGE.set(this.#run, { pass: this.#pass, number, kind, text });
    this.#changed();
  }

  /** A passing line that is not the script's own. */
  show(text: string): void {
    this.#lastLine = oneLine(text, 120);
    this.#changed();
  }

  /** An error that `parallel` or `pipeline` gave as null. It says more with its line, so it replaces the bare one. */
  caught(text: string): void {
    const line = oneLine(text, 400);
    for (const known of this.#warnings.keys()) if (known !== line && line.includes(known)) this.#warnings.delete(known);
    this.warn(line);
  }

  warn(text: string): void {
    const line = oneLine(text, 400);
    this.#warnings.set(line, (this.#warnings.get(line) ?? 0) + 1);
  }

  warnings(): string[] {
    const all = [...this.#warnings].map(([text, times]) => (times > 1 ? `${text} (${times} times)` : text));
    const more = all.length - MAX_WARNINGS;
    return more > 0 ? [...all.slice(0, MAX_WARNINGS), `There were ${plural(more, "more warning")}.`] : all;
  }

  summary(): string {
    const { ran, reused, failed, savedUsd, savedTokens } = this.#counts;
    const saved = `saving ${formatTokens(savedTokens)} tokens${savedUsd ? ` and ${formatCost(savedUsd)}` : ""}`;
    const parts = [`${ran} ran`, reused > 0 && `${reused} reused, ${saved}`, failed > 0 && `${failed} failed`];
    return [...parts, formatCost(spendingOf(this.#run).costUsd)].filter(Boolean).join(" · ");
  }

  end(): void {
    this.#unsubscribe();
    this.#cancelTimer?.();
    this.#cancelTimer = () => {};
    this.#publish();
  }

  #phase(title: string): { asked: number; answered: number } {
    const phase = this.#phases.get(title) ?? { asked: 0, answered: 0 };
    this.#phases.set(title, phase);
    return phase;
  }

  #changed(): void {
    this.#cancelTimer ??= this.#host.ports.clock.after(UPDATE_MS, () => {
      this.#cancelTimer = undefined;
      this.#publish();
    });
  }

  /** Such as `Find 10/10 · Verify 3/8 · 2 reused · $0.42`. */
  #publish(): void {
    const { reused, failed } = this.#counts;
    const phases = [...this.#phases]
      .slice(-MAX_PHASES_SHOWN)
      .map(([title, { asked, answered }]) => `${oneLine(title, 30)} ${asked > 0 ? `${answered}/${asked}` : ""}`.trim());
    const cost = formatCost(spendingOf(this.#run).costUsd);
    const parts = [...phases, failed > 0 && `${failed} failed`, reused > 0 && `${reused} reused`, cost, this.#lastLine];
    COUNTS.set(this.#run, this.#counts);
    this.#host.tasks.setProgress(this.#run, parts.filter(Boolean).join(" · "));
  }
}
