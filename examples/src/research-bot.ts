// Plans searches, runs them side by side, and writes a report. It needs a SearXNG server.
// usage: SEARXNG_URL=… node research-bot.js "a question"
import { createCovey, defineAgent, printable, z } from "@covey/sdk";

const planner = defineAgent({
  name: "planner",
  instructions: "Plan the web searches that would answer the question. Make each cover different ground.",
  outputSchema: z.object({
    searches: z
      .array(z.object({ query: z.string(), purpose: z.string() }))
      .min(1)
      .max(8),
  }),
});

const searcher = defineAgent({
  name: "searcher",
  instructions: "Search the web for the query. Reply with the facts that serve its purpose, each with its address.",
  tools: ["WebSearch"],
  maxTurns: 4,
});

const writer = defineAgent({
  name: "writer",
  instructions: "Answer the question from the notes alone. Cite their addresses, and say what they leave open.",
  outputSchema: z.object({ report: z.string().describe("Markdown"), openQuestions: z.array(z.string()) }),
});

const question = process.argv[2] ?? "How well do heat pumps work in cold climates?";
const covey = await createCovey({
  preset: "blank",
  agents: [planner, searcher, writer],
  allowedTools: ["WebSearch"],
  settings: { webSearch: { backend: "searxng", url: process.env.SEARXNG_URL ?? "http://localhost:8080" } },
});
try {
  const session = await covey.openSession();
  const { searches } = await session.ask({ agent: planner, prompt: question });
  const found = await Promise.all(
    searches.map((search) => session.delegate({ agent: searcher, prompt: JSON.stringify(search) })),
  );
  const notes = found.filter(({ status }) => status === "completed").map(({ text }) => ({ data: text }));
  console.error(`${notes.length} of ${searches.length} searches gave notes.`);
  const { report, openQuestions } = await session.ask({ agent: writer, prompt: question, attachments: notes });
  console.log(printable([report, ...openQuestions.map((open) => `Open: ${open}`)].join("\n\n")));
} finally {
  await covey.close();
}
