import type { AgentSummary } from "@covey/contracts";
import type { ChildRow, SessionView } from "@covey/services";
import { windowStart } from "../dialogs/dialog.js";
import { ACCENT, BOLD, DIM, justify, type Line, oneLineSpan, span, truncate } from "../text/line.js";
import { agentFigures, agentTitle } from "../transcript/agent-lines.js";
import { changeSummary, stateSpan } from "../transcript/change-lines.js";

/** In a narrower list, what a child is doing gets a row of its own, while there is room. */
const MIN_WIDTH_FOR_ACTION = 48;

/** The sidebar's tree of children, and which of them is chosen. */
export class ChildList {
  selectedId: string | undefined;
  readonly #sessionView: SessionView;

  constructor(sessionView: SessionView) {
    this.#sessionView = sessionView;
  }

  get isEmpty(): boolean {
    return this.#sessionView.agents.length < 2;
  }

  get selected(): AgentSummary | undefined {
    return this.selectedId === undefined ? undefined : this.#sessionView.agent(this.selectedId);
  }

  /** Keeps the choice, or else chooses the first child at work. */
  enter(): void {
    if (this.#index < 0) this.selectedId = this.#sessionView.tree.rows[this.#liveIndex]?.agent.id;
  }

  /** Going up from the first row loads a page of older children. */
  move(by: number): void {
    if (this.#index + by < 0 && this.#sessionView.tree.more) this.#sessionView.showMoreEnded();
    const { rows } = this.#sessionView.tree;
    this.selectedId = rows[Math.max(0, Math.min(rows.length - 1, this.#index + by))]?.agent.id;
  }

  rows(width: number, height: number, isFocused: boolean): { line: Line; childId?: string }[] {
    const { rows, hidden, more } = this.#sessionView.tree;
    const rowsPerChild = rows.some(({ agent }) => changeSummary(agent).length > 0) ? 3 : 2;
    const size = Math.max(1, Math.floor((height - 2) / rowsPerChild));
    const centre = isFocused ? this.#index : this.#liveIndex + Math.floor(size / 2);
    const start = windowStart(centre, rows.length, size);
    const below = rows.length - start - size;
    const notes = [
      start > 0 && `${start} above`,
      below > 0 && `${below} below`,
      hidden > 0 && `${hidden} older (${more ? "↑" : "/tasks"})`,
    ];
    const running = rows.filter(({ agent }) => agent.status === "running").length;
    const isTall = width < MIN_WIDTH_FOR_ACTION && rows.length * rowsPerChild + running < height;
    const children = rows.slice(start, start + size).flatMap((row) => {
      const lines = this.#childLines(row, width, isFocused && row.agent.id === this.selectedId, isTall);
      return lines.map((line) => ({ line, childId: row.agent.id }));
    });
    const footer = truncate([span(notes.filter(Boolean).join(" · "), DIM)], width);
    return [{ line: this.#heading(width) }, ...children, { line: footer }].slice(0, height);
  }

  get #index(): number {
    return this.#sessionView.tree.rows.findIndex(({ agent }) => agent.id === this.selectedId);
  }

  /** The row of the first running child, or else the last row. */
  get #liveIndex(): number {
    const { rows } = this.#sessionView.tree;
    const first = rows.findIndex(({ agent }) => agent.status === "running");
    return first < 0 ? rows.length - 1 : first;
  }

  #heading(width: number): Line {
    const children = this.#sessionView.agents.slice(1);
    const running = children.filter(({ status }) => status === "running").length;
    const counts = [
      running > 0 && `${running} running`,
      running < children.length && `${children.length - running} ended`,
    ];
    return justify([span("Agents", BOLD)], [span(counts.filter(Boolean).join(" · "), DIM)], width);
  }

  #childLines({ agent, branches }: ChildRow, width: number, isSelected: boolean, isTall: boolean): Line[] {
    const guides = branches.map((goesOn) => (goesOn ? "│ " : "  "));
    const connector = branches.length > 0 ? [...guides.slice(0, -1), branches.at(-1) ? "├ " : "└ "] : [];
    const worktree = agent.status === "running" ? undefined : this.#sessionView.worktree(agent);
    const title = agentTitle(agent, worktree).map((each) =>
      isSelected ? { ...each, style: { ...each.style, inverse: true } } : each,
    );
    const action = this.#sessionView.action(agent);
    const tag = agent.background && agent.status === "running" ? [span("bg", DIM)] : [];
    const doing = worktree
      ? stateSpan(worktree)
      : oneLineSpan(action, action === "needs you" ? { color: "yellow" } : DIM);
    const first = [span(isSelected ? "❯" : " ", ACCENT), span(connector.join(""), DIM), ...title];
    const indent = span(` ${guides.join("")}  `, DIM);
    // The state of its worktree matters more than its time.
    const shown = agentFigures(agent, this.#sessionView).slice(worktree && width < MIN_WIDTH_FOR_ACTION ? 1 : 0);
    const figures = [span(shown.join(" "), DIM)];
    const rest =
      isTall && agent.status === "running"
        ? [truncate([indent, doing], width), truncate([indent, ...figures], width)]
        : [justify([indent, doing], figures, width)];
    const summary = changeSummary(agent, worktree);
    if (summary.length > 0) rest.push(truncate([indent, ...summary], width));
    return [tag.length > 0 ? justify(first, tag, width) : truncate(first, width), ...rest];
  }
}
