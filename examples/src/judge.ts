// A writer revises until a judge is content.
// usage: node judge.js "what to write"
import { createCovey, defineAgent, printable, z } from "@covey/sdk";

const writer = defineAgent({
  name: "writer",
  instructions: "You write product descriptions of 50 words at most. Given criticism, reply with a new version alone.",
});

const judge = defineAgent({
  name: "judge",
  instructions: "Judge whether the draft meets the brief, with concrete facts and no empty praise.",
  outputSchema: z.object({ passes: z.boolean(), criticism: z.string() }),
});

const brief = process.argv[2] ?? "Describe a cast-iron kettle that holds one litre.";
const covey = await createCovey({ preset: "blank", agents: [writer, judge] });
try {
  // The writer is the root, and so remembers its drafts. Each judge starts afresh.
  const session = await covey.openSession({ agent: writer });
  let prompt = brief;
  for (let round = 1; round <= 4; round++) {
    const draft = await session.send(prompt);
    if (draft.cause) throw new Error(draft.cause.message);
    const verdict = await session.ask({ agent: judge, prompt: `Brief: ${brief}\n\nDraft: ${draft.text}` });
    console.log(printable(`Draft ${round} ${verdict.passes ? "passes" : "fails"}: ${draft.text}`));
    if (verdict.passes) break;
    prompt = `Revise it. ${verdict.criticism}`;
  }
} finally {
  await covey.close();
}
