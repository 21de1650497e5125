// Filters that find a sequence of bytes in a stream, even when it is split between chunks.

const NOTHING: Buffer = Buffer.alloc(0);
const BLANK = Buffer.from("[redacted]");
/** A shorter key is a placeholder such as `none`, and redacting it would mangle ordinary output. */
const MIN_SECRET_LENGTH = 8;

export interface Sink {
  write(chunk: Buffer): void;
  end(): void;
}

/** How many bytes at the end of `data` could be the start of `sought`. */
function partialMatch(data: Buffer, sought: Buffer): number {
  for (let start = Math.max(0, data.length - sought.length + 1); start < data.length; start++) {
    if (data[start] === sought[0] && sought.compare(data, start, data.length, 0, data.length - start) === 0) {
      return data.length - start;
    }
  }
  return 0;
}

/** Passes on what lies between occurrences of `sought`, and calls `onMatch` for each. */
export function splitting(sought: Buffer, next: Sink, onMatch: () => void): Sink {
  let held = NOTHING;
  return {
    write(chunk) {
      let data = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
      for (let at = data.indexOf(sought); at >= 0; at = data.indexOf(sought)) {
        next.write(data.subarray(0, at));
        onMatch();
        data = data.subarray(at + sought.length);
      }
      const safe = data.length - partialMatch(data, sought);
      held = safe < data.length ? Buffer.from(data.subarray(safe)) : NOTHING;
      next.write(data.subarray(0, safe));
    },
    end() {
      next.write(held);
      held = NOTHING;
      next.end();
    },
  };
}

export function realSecrets(secrets: readonly string[]): string[] {
  return [...new Set(secrets)].filter((secret) => secret.length >= MIN_SECRET_LENGTH);
}

export function redacting(secrets: readonly string[], sink: Sink): Sink {
  // The longest is looked for first, in case it contains another.
  return realSecrets(secrets)
    .sort((a, b) => a.length - b.length)
    .reduce((next, secret) => splitting(Buffer.from(secret), next, () => next.write(BLANK)), sink);
}

export function copying(listener: ((chunk: Buffer) => void) | undefined, next: Sink): Sink {
  if (!listener) return next;
  return {
    write(chunk) {
      next.write(chunk);
      if (chunk.length > 0) listener(chunk);
    },
    end: () => next.end(),
  };
}
