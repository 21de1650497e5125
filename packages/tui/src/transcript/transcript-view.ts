import type { AgentSummary, SessionState } from "@covey/contracts";
import { plural } from "@covey/internal";
import { answerStart, callView, type LiveItem, type SessionView, type Tone, wholeAnswer } from "@covey/services";
import {
  ACCENT,
  BOLD,
  DIM,
  justify,
  type Line,
  oneLineSpan,
  prefixLines,
  type Style,
  span,
  truncate,
} from "../text/line.js";
import { GrowingMarkdown, markdown } from "../text/markdown.js";
import { paragraph } from "../text/wrap.js";
import { agentFigures, agentTitle } from "./agent-lines.js";
import { callLines, foldedText, type RenderOptions, shellLines } from "./call-lines.js";
import { changeSummary, dotted, stateSpan } from "./change-lines.js";
import { Viewport } from "./viewport.js";

const FOLDED_PROMPT = 12;
const ANSWER_ROWS = 2;
/** The notes on a child's worktree and its terms, which come before its task and would hide it. */
const TASK_NOTES =
  /^(?:(?:You work in a (?:git worktree|copy of the project)|You may change (?:only paths|no file)|When you finish, `|Give your result by calling).*\n\n)+/;
const REASONING_STYLE: Style = { dimColor: true, italic: true };
/** In a narrower pane, a child's time, tokens and cost are shown only in the sidebar. */
const MIN_WIDTH_FOR_FIGURES = 72;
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
  readonly #sessionView: SessionView;
  readonly #heading: (width: number) => Line[];
  readonly #growing = new GrowingMarkdown();
  readonly #rendered = new Map<string, { stamp: string; lines: Line[] }>();
  #latestTodos: string | undefined;

  constructor(sessionView: SessionView, agentId: string, heading: (width: number) => Line[] = () => []) {
    this.#sessionView = sessionView;
    this.agentId = agentId;
    this.#heading = heading;
  }

  /** The visible rows, each with the child that it stands for, if any. `shell` is the person's own running command. */
  rows(look: RenderOptions, height: number, shell?: SessionState["shell"]): { line: Line; childId?: string }[] {
    const items = this.#items();
    const made = new Map<number, Line[]>();
    this.#latestTodos = items.findLast((item) => item.kind === "call" && item.call.name === "TodoWrite")?.key;
    const lines = (index: number): Line[] => {
      if (shell && index > items.length)
        return [
          [],
          ...shellLines({ command: shell.command, output: this.#sessionView.printed(this.agentId, shell.id) }, look),
        ];
      const item = items[index - 1];
      const block = made.get(index) ?? (item ? this.#block(item, items[index - 2], look) : this.#heading(look.width));
      made.set(index, block);
      return block;
    };
    const visible = this.viewport.visible({ count: items.length + (shell ? 2 : 1), lines }, height);
    return visible.map(({ line, block }) => ({ line, childId: this.#childOf(items[block - 1])?.id }));
  }

  /** What is stored, then the reply that is streaming, then the prompts that wait for it. */
  #items(): readonly LiveItem[] {
    const { items } = this.#sessionView.transcript(this.agentId);
    const partial = this.#sessionView.partial(this.agentId);
    if (!partial) return items;
    const streaming = (["reasoning", "text"] as const)
      .filter((kind) => partial[kind].trim())
      .map((kind) => ({ key: "", seq: 0, kind, text: partial[kind] }));
    const end = items.findLastIndex((item) => !(item.kind === "prompt" && item.waiting)) + 1;
    return items.toSpliced(end, 0, ...streaming);
  }

  #childOf(item: LiveItem | undefined): AgentSummary | undefined {
    return item?.kind === "call" ? this.#sessionView.childOf(this.agentId, item.call.id, item.at) : undefined;
  }

  #block(item: LiveItem, previous: LiveItem | undefined, look: RenderOptions): Line[] {
    const child = this.#childOf(item);
    if (child)
      return [
        ...(this.#childOf(previous) ? [] : [[]]),
        this.#childRow(child, look.width),
        ...prefixLines(span("  └ ", DIM), [
          ...this.#changeRow(child, look.width - 4),
          ...this.#answerRows(child, look),
        ]),
      ];
    const gap = item.kind === "remark" && previous?.kind === "remark" ? [] : [[]];
    if (item.key === "" || (item.kind === "call" && !item.output)) return [...gap, ...this.#render(item, look)];

    const stamp = [look.width, look.expanded, item.key === this.#latestTodos, this.#waitNote(item)].join();
    const known = this.#rendered.get(item.key);
    if (known?.stamp === stamp) return known.lines;
    const lines = [...gap, ...this.#render(item, look)];
    this.#rendered.set(item.key, { stamp, lines });
    return lines;
  }

  #childRow(child: AgentSummary, width: number): Line {
    const action = `${child.background && child.status === "running" ? "background · " : ""}${this.#sessionView.action(child)}`;
    const left = [...agentTitle(child, this.#sessionView.worktree(child)), span(" · ", DIM), oneLineSpan(action, DIM)];
    if (width < MIN_WIDTH_FOR_FIGURES) return truncate(left, width);
    return justify(left, [span(agentFigures(child, this.#sessionView).join(" · "), DIM)], width);
  }

  #changeRow(child: AgentSummary, width: number): Line[] {
    const worktree = child.status === "running" ? undefined : this.#sessionView.worktree(child);
    const summary = dotted([worktree && stateSpan(worktree), changeSummary(child, worktree)]);
    return summary.length > 0 ? [truncate(summary, width)] : [];
  }

  #answerRows({ id, status, outcome }: AgentSummary, { width, expanded }: RenderOptions): Line[] {
    if (status === "running" || !outcome?.text.trim()) return [];
    const stamp = [width, expanded, outcome.text.length, outcome.text.slice(0, 100)].join();
    const known = this.#rendered.get(`answer:${id}`);
    if (known?.stamp === stamp) return known.lines;
    const start = (): Line[] => {
      const rows = paragraph(answerStart(outcome), width - 5, DIM).filter((row) => row.length > 0);
      return rows
        .slice(0, ANSWER_ROWS)
        .map((row, at) => (at === ANSWER_ROWS - 1 && rows.length > ANSWER_ROWS ? [...row, span("…", DIM)] : row));
    };
    const lines = expanded ? markdown(wholeAnswer(outcome), width - 4) : start();
    this.#rendered.set(`answer:${id}`, { stamp, lines });
    return lines;
  }

  /** Of to-do lists, only the latest is shown whole. */
  #callLines(item: Extract<LiveItem, { kind: "call" }>, look: RenderOptions): Line[] {
    const display = item.output ? undefined : this.#sessionView.display(this.agentId, item.call.id);
    const view = callView({ ...item, display }, this.#sessionView.callContext(this.agentId));
    if (view.body?.type === "todos") {
      const { todos } = view.body;
      const done = todos.filter(({ status }) => status === "completed").length;
      view.subject = todos.length > 0 ? `${done} of ${todos.length} done` : "cleared";
      if (item.key !== this.#latestTodos && !look.expanded) view.body = undefined;
    }
    return callLines(view, look, item.output ? "" : this.#sessionView.printed(this.agentId, item.call.id));
  }

  /** After an interruption or a failure there is no next step, until the person sends more. */
  #waitNote(item: LiveItem): string | undefined {
    if (item.kind !== "prompt" || !item.waiting) return undefined;
    const { status = "running" } = this.#sessionView.agent(this.agentId) ?? {};
    return status === "running" || status === "completed"
      ? "queued for the next step"
      : "not read yet: it goes with your next message";
  }

  #render(item: LiveItem, look: RenderOptions): Line[] {
    const inner = { ...look, width: look.width - 2 };
    switch (item.kind) {
      case "prompt": {
        const lines = foldedText(
          look.expanded || this.agentId === this.#sessionView.rootId ? item.text : item.text.replace(TASK_NOTES, ""),
          FOLDED_PROMPT,
          inner,
          item.waiting ? DIM : BOLD,
        );
        const sent = [...(item.files ?? []), ...(item.images ? [plural(item.images, "image")] : [])];
        if (sent.length > 0) lines.push(...paragraph(`with ${sent.join(", ")}`, inner.width, DIM));
        const note = this.#waitNote(item);
        if (note) lines.push(truncate([span(note, REASONING_STYLE)], inner.width));
        return prefixLines(span("❯ ", ACCENT), lines);
      }
      case "text":
        return prefixLines(
          span("● "),
          item.key ? markdown(item.text, inner.width) : this.#growing.lines(item.text, inner.width),
        );
      case "reasoning": {
        if (look.expanded)
          return prefixLines(span("∴ ", DIM), paragraph(item.text.trim(), inner.width, REASONING_STYLE));
        const latest = paragraph(item.text.trim().split("\n").at(-1)?.slice(-4000) ?? "", inner.width, REASONING_STYLE);
        return prefixLines(
          span("∴ ", DIM),
          item.key ? [truncate([oneLineSpan(item.text, REASONING_STYLE)], inner.width)] : latest.slice(-1),
        );
      }
      case "call":
        return this.#callLines(item, look);
      case "shell":
        return shellLines(item, look);
      case "report": {
        const from = this.#sessionView.agent(item.from);
        const title = truncate(
          [oneLineSpan(`Message from ${from?.name ?? from?.description ?? item.from}`, BOLD)],
          inner.width,
        );
        return prefixLines(span("← ", ACCENT), [title, ...foldedText(item.text, FOLDED_PROMPT, inner)]);
      }
      case "remark": {
        const [mark, style] = TONES[item.tone];
        const isFolded = item.detail && !look.expanded;
        const lines = foldedText(
          isFolded ? `${item.text} (ctrl+o)` : (item.heading ?? item.text),
          FOLDED_PROMPT,
          inner,
          style,
        );
        return prefixLines(
          span(mark, style),
          item.detail && !isFolded ? [...lines, ...markdown(item.detail, inner.width)] : lines,
        );
      }
    }
  }
}
