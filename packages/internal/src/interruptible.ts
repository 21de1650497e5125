/** A generator hears of `return` only after its pending `next`, which may be never. This one's signal aborts at once. */
export function interruptible<Item>(
  generate: (left: AbortSignal) => AsyncGenerator<Item>,
): AsyncIterableIterator<Item> {
  const left = new AbortController();
  const generator = generate(left.signal);
  return {
    next: () => generator.next(),
    return() {
      left.abort();
      return generator.return(undefined);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
