/** An agent's notes. Each read gives a copy, so that a value can change only through the log. */
export class Notes extends Map<string, unknown> {
  override get(name: string): unknown {
    return copy(super.get(name));
  }

  override *entries(): MapIterator<[string, unknown]> {
    for (const [name, value] of super.entries()) yield [name, copy(value)];
  }

  override *values(): MapIterator<unknown> {
    for (const value of super.values()) yield copy(value);
  }

  override [Symbol.iterator](): MapIterator<[string, unknown]> {
    return this.entries();
  }

  override forEach(visit: (value: unknown, name: string, map: Map<string, unknown>) => void, self?: unknown): void {
    for (const [name, value] of this) visit.call(self, value, name, this);
  }
}

function copy(value: unknown): unknown {
  return typeof value === "object" && value !== null ? JSON.parse(JSON.stringify(value)) : value;
}
