// Checks before and after the model. What they block is neither streamed nor stored.
// usage: node guardrails.js "a question" "another"
import { createCovey, defineAgent, printable, z } from "@covey/sdk";

const topicChecker = defineAgent({
  name: "topic_checker",
  instructions: "Say whether the message is about cooking.",
  outputSchema: z.object({ isAboutCooking: z.boolean() }),
});

const cook = defineAgent({
  name: "cook",
  instructions: "You answer questions about cooking, briefly.",
  guardrails: {
    input: [
      ({ text }) => /\b(\d[ -]?){13,19}\b/.test(text) && "Please do not send card numbers.",
      async ({ ask }) => !(await ask(topicChecker)).isAboutCooking && "I can only help with cooking.",
    ],
    output: [({ text }) => /https?:\/\//.test(text) && "The answer held a link, and was withheld."],
  },
});

const covey = await createCovey({ preset: "blank", agents: [cook] });
try {
  const session = await covey.openSession({ agent: cook });
  for (const question of process.argv.slice(2)) {
    const { text, cause } = await session.send(question);
    console.log(printable(cause ? `[${cause.code}] ${cause.message}` : text));
  }
} finally {
  await covey.close();
}
