import { type Agent, type Host, messageOf, type PromptSection } from "@covey/contracts";
import { diagnose } from "@covey/internal";

/** What the sections say that an agent must still know. One that fails costs only its own part. */
export async function restate(agent: Agent, sections: readonly PromptSection[], host: Host): Promise<string> {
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
  return parts.filter(Boolean).join("\n\n");
}
