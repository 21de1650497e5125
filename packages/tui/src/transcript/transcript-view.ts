import type { AgentSummary } from "@covey/contracts";
import type { LiveItem, SessionWatch, Tone } from "@covey/services";
import { ACCENT, BOLD, brief, DIM, hang, type Line, type Style, span, spread, truncate } from "../text/line.js";
import { GrowingMarkdown, markdown } from "../text/markdown.js";
import { paragraph } from "../text/wrap.js";
import { agentFigures, agentTitle } from "./agent-lines.js";
import { callLines, foldedText, type Look } from "./call-lines.js";
import { Viewport } from "./viewport.js";

const FOLDED_PROMPT = 12;
const THOUGHT: Style = { dimColor: true, italic: true };
/** Below this a child's row leaves its figures to the sidebar. */
const ROOM_FOR_FIGURES = 72;
const TONES: Record<Tone, [string, Style]> = {
  info: ["· ", DIM],
  success: ["✓ ", { color: "green" }],
  warning: ["! ", { color: "yellow" }],
  error: ["✗ ", { color: "red" }],
};

/** One agent's transcript on screen. Each item is rendered when it first comes into view, and then kept. */
export class TranscriptView {
  readonly agentId: string;
  readonly viewport = new Viewport();
  readonly #watch: SessionWatch;
  readonly #heading: (width: number) => Line[];
  readonly #growing = new GrowingMarkdown();
  readonly #rendered = new Map<string, { stamp: string; lines: Line[] }>();

  constructor(watch: SessionWatch, agentId: string, heading: (width: number) => Line[] = () => []) {
    this.#watch = watch;
    this.agentId = agentId;
    this.#heading = heading;
  }

  /** The visible rows, each with the child that it stands for, if any. */
  rows(look: Look, height: number): { line: Line; childId?: string }[] {
    const items = this.#items();
    const made = new Map<number, Line[]>();
    const lines = (index: number): Line[] => {
      const item = items[index - 1];
      const block = made.get(index) ?? (item ? this.#block(item, items[index - 2], look) : this.#heading(look.width));
      made.set(index, block);
      return block;
    };
    return this.viewport
      .visible({ count: items.length + 1, lines }, height)
      .map(({ line, block }) => ({ line, childId: this.#childOf(items[block - 1])?.id }));
  }

  /** What is stored, then the reply that is streaming, then the prompts that wait for it. */
  #items(): readonly LiveItem[] {
    const { items } = this.#watch.transcript(this.agentId);
    const partial = this.#watch.partial(this.agentId);
    if (!partial) return items;
    const streaming = (["reasoning", "text"] as const)
      .filter((kind) => partial[kind].trim())
      .map((kind) => ({ key: "", seq: 0, kind, text: partial[kind] }));
    const end = items.findLastIndex((item) => !(item.kind === "prompt" && item.waiting)) + 1;
    return items.toSpliced(end, 0, ...streaming);
  }

  #childOf(item: LiveItem | undefined): AgentSummary | undefined {
    return item?.kind === "call" ? this.#watch.childOf(this.agentId, item.call.id, item.at) : undefined;
  }

  #block(item: LiveItem, previous: LiveItem | undefined, look: Look): Line[] {
    const child = this.#childOf(item);
    if (child) return [...(this.#childOf(previous) ? [] : [[]]), this.#childRow(child, look.width)];
    const gap = item.kind === "remark" && previous?.kind === "remark" ? [] : [[]];
    if (item.key === "") return [...gap, ...this.#render(item, look)];

    const stamp = [
      look.width,
      look.expanded,
      "output" in item && !item.output,
      "waiting" in item && item.waiting,
    ].join();
    const known = this.#rendered.get(item.key);
    if (known?.stamp === stamp) return known.lines;
    const lines = [...gap, ...this.#render(item, look)];
    this.#rendered.set(item.key, { stamp, lines });
    return lines;
  }

  #childRow(child: AgentSummary, width: number): Line {
    const action = `${child.background && child.status === "running" ? "background · " : ""}${this.#watch.action(child)}`;
    const left = [...agentTitle(child), span(" · ", DIM), brief(action, DIM)];
    if (width < ROOM_FOR_FIGURES) return truncate(left, width);
    return spread(left, [span(agentFigures(child, Date.now()).join(" · "), DIM)], width);
  }

  #render(item: LiveItem, look: Look): Line[] {
    const inner = { ...look, width: look.width - 2 };
    switch (item.kind) {
      case "prompt": {
        const lines = foldedText(item.text, FOLDED_PROMPT, inner, item.waiting ? DIM : BOLD);
        const note = truncate([span("queued for the next step", THOUGHT)], inner.width);
        return hang(span("❯ ", ACCENT), item.waiting ? [...lines, note] : lines);
      }
      case "text":
        return hang(
          span("● "),
          item.key ? markdown(item.text, inner.width) : this.#growing.lines(item.text, inner.width),
        );
      case "reasoning": {
        if (look.expanded) return hang(span("∴ ", DIM), paragraph(item.text.trim(), inner.width, THOUGHT));
        const latest = paragraph(item.text.trim().split("\n").at(-1)?.slice(-4000) ?? "", inner.width, THOUGHT);
        return hang(
          span("∴ ", DIM),
          item.key ? [truncate([brief(item.text, THOUGHT)], inner.width)] : latest.slice(-1),
        );
      }
      case "call":
        return callLines(item.call, item.output, look);
      case "report": {
        const from = this.#watch.session.agent(item.from);
        const title = truncate(
          [brief(`Message from ${from?.name ?? from?.description ?? item.from}`, BOLD)],
          inner.width,
        );
        return hang(span("← ", ACCENT), [title, ...foldedText(item.text, FOLDED_PROMPT, inner)]);
      }
      case "remark": {
        const [mark, style] = TONES[item.tone];
        return hang(span(mark, style), foldedText(item.text, FOLDED_PROMPT, inner, style));
      }
    }
  }
}
