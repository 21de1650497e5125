import type { Denial } from "@covey/contracts";
import { oneLine, plural } from "@covey/internal";

const MAX_REASON_CHARS = 300;

/** Sums up a run's denied calls, without keeping their inputs. */
export class Denials {
  count = 0;
  /** Whether an allow rule or another mode would let any of them run. */
  isAllowable = false;
  firstReason = "";
  readonly #tools = new Set<string>();

  add({ tool, reason, allowable }: Denial): void {
    this.count++;
    this.#tools.add(tool);
    this.isAllowable ||= allowable === true;
    this.firstReason ||= oneLine(reason.replace(/^Permission denied: /, ""), MAX_REASON_CHARS);
  }

  get tools(): string {
    return [...this.#tools].join(", ");
  }

  line(): string | undefined {
    if (this.count === 0) return undefined;
    const why = `${this.count > 1 ? "The first one's reason" : "The reason"}: ${this.firstReason}`;
    const advice = this.isAllowable ? "See --allowedTools and --permission-mode." : why;
    return `Denied: ${plural(this.count, "call")} of ${this.tools}. ${advice}`;
  }
}
