// The bytes of a conversation's messages lie one after another in a few blocks, so a request is sent without a copy.

const FIRST_BLOCK_BYTES = 4096;
const MAX_BLOCK_BYTES = 256 * 1024;
const GROWTH = 1.5;

interface Block {
  bytes: Buffer;
  used: number;
}

/** Where some bytes lie. They never change. */
export interface Stretch {
  block: Block;
  start: number;
  end: number;
}

/** Keeps `text`, directly after `previous` if there is room and nothing else has gone there. */
export function keepAfter(previous: Stretch | undefined, text: string): Stretch {
  const size = Buffer.byteLength(text);
  let block = previous && previous.end === previous.block.used ? previous.block : undefined;
  if (!block || block.used + size > block.bytes.length) {
    const room = block ? Math.min(MAX_BLOCK_BYTES, Math.floor(block.bytes.length * GROWTH)) : FIRST_BLOCK_BYTES;
    // Not from the shared pool, where one long-lived block would keep its short-lived neighbours in memory.
    block = { bytes: Buffer.allocUnsafeSlow(Math.max(size, room)), used: 0 };
  }
  const start = block.used;
  block.used += block.bytes.write(text, start);
  return { block, start, end: block.used };
}

/** The bytes of `parts`, in order, in as few pieces as need no copy. */
export function piecesOf(parts: readonly (Stretch | string)[]): Buffer[] {
  const joined: (Stretch | string)[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (typeof part === "string") joined.push(part);
    else if (typeof last === "object" && last.block === part.block && last.end === part.start) last.end = part.end;
    else joined.push({ ...part });
  }
  return joined.map((part) =>
    typeof part === "string" ? Buffer.from(part) : part.block.bytes.subarray(part.start, part.end),
  );
}
