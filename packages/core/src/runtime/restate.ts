import { type Agent, cutToBytes, type Host, messageOf, type PromptSection } from "@covey/contracts";
import { diagnose } from "@covey/internal";

/** What the sections say that an agent must still know. One that fails costs only its own part. */
export async function restate(
  agent: Agent,
  sections: readonly PromptSection[],
  host: Host,
  maxBytes = Number.POSITIVE_INFINITY,
): Promise<string> {
  const parts = await Promise.all(
    sections.map(async (section) => {
      try {
        return (await section.restate?.(agent, host))?.trim();
      } catch (error) {
        diagnose(host, "warning", `section ${section.name}`, `It could not be restated: ${messageOf(error)}`);
        return undefined;
      }
    }),
  );
  return fitted(
    parts.flatMap((part) => part || []),
    maxBytes,
  ).join("\n\n");
}

/** The short ones stay whole, and the long ones share what is left. */
function fitted(parts: readonly string[], maxBytes: number): string[] {
  const sizes = parts.map((part) => Buffer.byteLength(part)).sort((a, b) => a - b);
  let left = maxBytes;
  for (const [index, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share)
      return parts.map((part) =>
        Buffer.byteLength(part) > share ? `${cutToBytes(part, share)}\n[Cut to make room.]` : part,
      );
    left -= size;
  }
  return [...parts];
}
