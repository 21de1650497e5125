// A chat service for many users. Replicas that share DATABASE_URL can each take any request.
//   POST /chats/ID          a message; answers with a stream     GET /chats/ID   the stream, from Last-Event-ID
//   POST /chats/ID/REQUEST  "allow" or "deny"                    GET /chats      the user's chats
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { codeOf, createCovey, defineAgent, defineTool, serverSentEvents, z } from "@covey/sdk";

declare module "@covey/sdk" {
  interface AppContext {
    user: string;
  }
}

const refund = defineTool({
  name: "refund",
  description: "Refunds one of the user's orders.",
  input: z.object({ order: z.string() }),
  needsApproval: true,
  run: ({ order }, { context }) => ({ order, refundedTo: context.user }),
});
const agent = defineAgent({ name: "support", instructions: "You help a shop's customers.", tools: [refund] });
const settings = process.env.DATABASE_URL ? { store: { urlEnv: "DATABASE_URL" } } : {};
const covey = await createCovey({ preset: "blank", agents: [agent], settings });
const as = (user: string) => ({ metadata: { user }, context: { user } });

async function handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  // The proxy in front has signed the user in, and limits the size of a body.
  const { "x-user": user, "last-event-id": after } = request.headers as Record<string, string | undefined>;
  const [, resource, id, requestId] = request.url?.replace(/\?.*/, "").split("/") ?? [];
  if (!user || resource !== "chats") return response.writeHead(user ? 404 : 401).end();
  if (!id) return response.end(JSON.stringify((await covey.listSessions(as(user))).map(({ id }) => id)));
  if (request.method !== "POST") return serverSentEvents(covey.follow(id, { ...as(user), after }), response);
  const body = await text(request);
  if (!body.trim()) return response.writeHead(400).end();
  if (requestId) {
    await covey.answer(id, requestId, { decision: body === "allow" ? "allow" : "deny" }, as(user));
    return response.writeHead(204).end();
  }
  const exists = await covey.ports.store.find(id);
  const session = await covey.openSession({ agent, ...as(user), ...(exists ? { resume: id } : { id }) });
  const turn = session.stream(body);
  // The turn goes on if the client leaves.
  return Promise.all([serverSentEvents(turn, response), turn.result.finally(() => session.close())]);
}

const STATUS = { usage: 400, session_not_found: 404, not_waiting: 404, session_busy: 409, session_exists: 409 };
const server = createServer((request, response) =>
  handle(request, response).catch((error) => {
    const status = STATUS[codeOf(error) as keyof typeof STATUS] ?? 500;
    if (status === 500) console.error(error);
    if (!response.headersSent) response.writeHead(status).end();
  }),
);
server.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", () => console.log(JSON.stringify(server.address())));

// Carries on what a process that died has left.
const recover = () => covey.recover({ options: ({ metadata }) => (metadata?.user ? as(metadata.user) : false) });
setInterval(() => recover().catch(console.error), 1000);
