// A front desk that hands the conversation to a specialist, who keeps it until the subject changes.
// usage: node routing.js      then type, a message a line
import { createInterface } from "node:readline";
import { createCovey, defineAgent, printable } from "@covey/sdk";

const billing = defineAgent({
  name: "billing",
  description: "For invoices, prices and payments.",
  instructions: "You answer questions about billing. Hand anything else back to the front desk.",
  handoffs: ["front_desk"],
});

const repairs = defineAgent({
  name: "repairs",
  description: "For a bicycle that is broken.",
  instructions: "You help people to mend their bicycles. Hand anything else back to the front desk.",
  handoffs: ["front_desk"],
});

const frontDesk = defineAgent({
  name: "front_desk",
  description: "For anything that is not your subject.",
  instructions: "You greet the customers of a bicycle shop, and hand each to the right specialist.",
  handoffs: [billing, repairs],
});

const covey = await createCovey({ preset: "blank", agents: [frontDesk] });
try {
  const session = await covey.openSession({ agent: frontDesk });
  for await (const line of createInterface({ input: process.stdin })) {
    if (!line.trim()) continue;
    for await (const event of session.stream(line)) {
      if (event.type === "handoff") console.log(`[${event.agent}]`);
      if (event.type === "delta") process.stdout.write(printable(event.text));
      if (event.type === "done") console.log(event.code ? `[${event.code}]` : "");
    }
  }
} finally {
  await covey.close();
}
