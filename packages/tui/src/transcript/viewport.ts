import type { Line } from "../text/line.js";

/** Blocks of lines, each of which is rendered only if it is asked for. */
export interface Blocks {
  count: number;
  lines(index: number): readonly Line[];
}

interface Place {
  block: number;
  line: number;
}

/** A window on a transcript. It follows the end, or once scrolled stays on its place while the transcript grows. */
export class Viewport {
  #top: Place | undefined;
  /** Lines still to scroll. The next frame applies them, since only it knows the blocks' heights. */
  #moved = 0;
  #height = 1;

  get isFollowing(): boolean {
    return this.#top === undefined;
  }

  scroll(lines: number): void {
    this.#moved += lines;
  }

  page(direction: number): void {
    this.scroll(direction * Math.max(1, this.#height - 2));
  }

  jump(to: "start" | "end"): void {
    this.#top = to === "start" ? { block: 0, line: 0 } : undefined;
    this.#moved = 0;
  }

  /** At most `height` lines, each with the index of its block. */
  visible(blocks: Blocks, height: number): { line: Line; block: number }[] {
    const last = move(blocks, { block: blocks.count, line: 0 }, -height);
    const top = move(blocks, this.#top ?? last, this.#moved);
    const isAtEnd = top.block > last.block || (top.block === last.block && top.line >= last.line);
    // Only scrolling changes the scroll position. Resizing the window must not.
    if (this.#moved !== 0) this.#top = isAtEnd ? undefined : top;
    this.#moved = 0;
    this.#height = height;

    const rows: { line: Line; block: number }[] = [];
    for (let { block, line } = isAtEnd ? last : top; block < blocks.count && rows.length < height; block++, line = 0) {
      const lines = blocks.lines(block).slice(line, line + height - rows.length);
      rows.push(...lines.map((each) => ({ line: each, block })));
    }
    return rows;
  }
}

function move(blocks: Blocks, from: Place, by: number): Place {
  let block = Math.min(from.block, blocks.count);
  // A block is shorter than it was, if the window has been widened.
  let line = by + (block < blocks.count ? Math.min(from.line, Math.max(0, blocks.lines(block).length - 1)) : 0);
  while (line < 0 && block > 0) line += blocks.lines(--block).length;
  while (block < blocks.count && line >= blocks.lines(block).length) line -= blocks.lines(block++).length;
  return { block, line: Math.max(0, line) };
}
