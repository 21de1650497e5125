import type { Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { CoveyError } from "@covey/contracts";

const NEWLINE = 10;
/** After this long with lines at hand, key presses and timers get a turn. */
const TURN_MS = 4;

/** A socket's lines, read only as fast as they are taken. One that the other side broke off is dropped. */
export async function* linesOf(socket: Socket, maxBytes = Number.POSITIVE_INFINITY): AsyncGenerator<string> {
  let pieces: Buffer[] = [];
  let size = 0;
  let turnEnds = 0;
  for await (let chunk of chunksOf(socket)) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end)]).toString();
      [pieces, size, chunk] = [[], 0, chunk.subarray(end + 1)];
      if (performance.now() < turnEnds) continue;
      await nextTurn();
      turnEnds = performance.now() + TURN_MS;
    }
    pieces.push(chunk);
    size += chunk.length;
    if (size > maxBytes)
      throw new CoveyError(`A message may have ${maxBytes / 2 ** 20} MB at most.`, { code: "usage" });
  }
}

async function* chunksOf(socket: Socket): AsyncGenerator<Buffer> {
  try {
    yield* socket.iterator({ destroyOnReturn: false });
  } catch {
    // A socket fails when the other side has gone, which is the same as its end.
  }
}
