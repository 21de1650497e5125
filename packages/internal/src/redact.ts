const PLACEHOLDER = "[provider key]";

/** `value` with every secret in its strings replaced. What holds none keeps its identity, on which caches depend. */
export function redact<T>(value: T, secrets: readonly string[]): T {
  if (secrets.length === 0) return value;
  // Longest first, or a secret that holds another would leave its remainder in the text.
  const ordered = secrets.toSorted((a, b) => b.length - a.length);
  return redactValue(value, ordered) as T;
}

function redactValue(value: unknown, secrets: readonly string[]): unknown {
  if (typeof value === "string") {
    return secrets.reduce(
      (text, secret) => (text.includes(secret) ? text.replaceAll(secret, PLACEHOLDER) : text),
      value,
    );
  }
  // A frozen value is a prompt, which was redacted before siblings came to share it.
  if (typeof value !== "object" || value === null || (Object.isFrozen(value) && "system" in value)) return value;
  let copy: object | undefined;
  for (const [key, item] of Object.entries(value)) {
    const redacted = redactValue(item, secrets);
    if (!Object.is(redacted, item))
      copy = Object.assign(copy ?? (Array.isArray(value) ? [...value] : { ...value }), { [key]: redacted });
  }
  return copy ?? value;
}
