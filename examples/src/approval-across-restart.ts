// A run pauses for approval, and the process ends. Another process answers, any time later.
// usage: node approval-across-restart.js "a request"
//        node approval-across-restart.js SESSION REQUEST allow|deny
import { createCovey, defineAgent, defineTool, printable, z } from "@covey/sdk";

const refund = defineTool({
  name: "refund",
  description: "Pays money back for an order.",
  input: z.object({ order: z.string(), euros: z.number().positive() }),
  needsApproval: ({ euros }) => euros > 20,
  run({ order, euros }) {
    console.log(printable(`Paid ${euros} euros for ${order}.`));
    return { order, status: "refunded" };
  },
});

const support = defineAgent({ name: "support", instructions: "You handle refunds for a shop.", tools: [refund] });

const [first = "Please refund 80 euros for order A17.", requestId, decision] = process.argv.slice(2);
const covey = await createCovey({ preset: "blank", agents: [support] });
try {
  const session = await covey.openSession({ agent: support, resume: requestId && first });
  if (requestId) await session.answer(requestId, { decision: decision === "allow" ? "allow" : "deny" });
  const { paused, cause, text } = await (requestId ? session.carryOn() : session.send(first));
  for (const { id, subject } of paused?.requests ?? []) {
    if (subject.kind === "permission") console.log(printable(`${subject.tool} ${JSON.stringify(subject.input)}`));
    console.log(`To approve, run this again with: ${session.id} ${id} allow`);
  }
  console.log(printable(cause?.message ?? text));
} finally {
  await covey.close();
}
