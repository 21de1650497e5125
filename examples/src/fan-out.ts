// Rates files by how hard they are to follow, with a child for each.
// usage: node fan-out.js FILE...
import { createCovey } from "@covey/bootstrap";
import { messageOf, printable, z } from "@covey/contracts";

const schema = z.object({ difficulty: z.int().min(1).max(5), reason: z.string().describe("One sentence") });
const files = process.argv.slice(2);

const covey = await createCovey({ settings: { subagents: { maxConcurrent: 8 } } });
try {
  const session = await covey.openSession();
  const rate = (file: string): Promise<z.infer<typeof schema>> =>
    session.ask({ agent: "Explore", prompt: `Read ${file} and rate how hard it is to follow.`, schema });

  // Ask for all at once: Covey queues what is past the limit. One child's failure does not touch the others.
  for (const [index, rating] of (await Promise.allSettled(files.map(rate))).entries()) {
    if (rating.status === "fulfilled") {
      console.log(printable(`${rating.value.difficulty}/5 ${files[index]}: ${rating.value.reason}`));
    } else {
      console.error(printable(`${files[index]}: ${messageOf(rating.reason)}`));
      process.exitCode = 1;
    }
  }
} finally {
  await covey.close();
}
