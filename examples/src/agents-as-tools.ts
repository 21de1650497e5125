// An editor that calls specialists as tools, and answers the user itself.
// usage: node agents-as-tools.js "a draft"
import { createCovey, defineAgent, printable, z } from "@covey/sdk";

const proofreader = defineAgent({
  name: "proofreader",
  description: "Lists the mistakes of spelling and grammar in a text.",
  instructions: "List each mistake in the text with its correction. If there is none, say so.",
});

const headliner = defineAgent({
  name: "headliner",
  description: "Suggests headlines for a text.",
  instructions: "Suggest three headlines for the text, none longer than maxWords.",
  input: z.object({ text: z.string(), maxWords: z.number().int() }),
  outputSchema: z.object({ headlines: z.array(z.string()) }),
});

const editor = defineAgent({
  name: "editor",
  instructions: "Have the draft proofread and given headlines. Reply with the best headline and the corrected text.",
  agents: [proofreader, headliner],
});

const covey = await createCovey({ preset: "blank", agents: [editor] });
try {
  const session = await covey.openSession({ agent: editor });
  const result = await session.send(process.argv[2] ?? "Our libary will open on sundays from next month.");
  console.log(printable(result.cause?.message ?? result.text));
} finally {
  await covey.close();
}
