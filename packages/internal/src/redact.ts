const PLACEHOLDER = "[provider key]";

/** `value` with every secret in its strings replaced. What holds none keeps its identity, on which caches depend. */
export function redact<T>(value: T, secrets: readonly string[]): T {
  if (secrets.length === 0) return value;
  // Longest first, or a secret that holds another would leave its remainder in the text.
  const ordered = secrets.length === 1 ? secrets : secrets.toSorted((a, b) => b.length - a.length);
  return redactValue(value, ordered) as T;
}

function redactValue(value: unknown, secrets: readonly string[]): unknown {
  if (typeof value === "string") {
    // Most strings are names and ids, shorter than any key.
    if (value.length < (secrets.at(-1)?.length ?? 0)) return value;
    let text = value;
    for (const secret of secrets) if (text.includes(secret)) text = text.replaceAll(secret, PLACEHOLDER);
    return text;
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    let copy: unknown[] | undefined;
    for (let at = 0; at < value.length; at++) {
      const redacted = redactValue(value[at], secrets);
      if (Object.is(redacted, value[at])) continue;
      copy ??= [...value];
      copy[at] = redacted;
    }
    return copy ?? value;
  }
  // A frozen value is a prompt, which was redacted before siblings came to share it.
  if ("system" in value && Object.isFrozen(value)) return value;
  const fields = value as Record<string, unknown>;
  let copy: Record<string, unknown> | undefined;
  for (const key in fields) {
    const redacted = redactValue(fields[key], secrets);
    if (Object.is(redacted, fields[key])) continue;
    copy ??= { ...fields };
    copy[key] = redacted;
  }
  return copy ?? value;
}
