import { readFileSync } from "node:fs";
import { definePlugin, type Plugin, z } from "@covey/contracts";
import { grounding } from "./grounding.js";
import { reviewSchema } from "./review.js";
import { showChanges } from "./show-changes.js";
import { SHOWN } from "./shown-lines.js";

export { type Review, reviewSchema } from "./review.js";

/** Covey calls this when it loads the plugin's folder. An app passes its result in `plugins`. */
export default function codeReview(): Plugin {
  return definePlugin({
    name: "code-review",
    agents: [withOutputSchema(markdown("reviewer"), reviewSchema), markdown("skeptic")],
    skills: [markdown("checklist"), markdown("review")],
    tools: [showChanges],
    middleware: [grounding],
    notes: [SHOWN],
  });
}

function markdown(name: string): string {
  return readFileSync(new URL(`../markdown/${name}.md`, import.meta.url), "utf8");
}

/** Adds the field to the frontmatter, so that the schema is written once. JSON is valid YAML. */
function withOutputSchema(profile: string, schema: z.ZodType): string {
  return profile.replace("---", () => `---\noutputSchema: ${JSON.stringify(z.toJSONSchema(schema))}`);
}
