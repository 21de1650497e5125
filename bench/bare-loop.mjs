// The yardstick: the least that delegation can cost. It has no log, no gate, no checks and no accounting.
import { readFile } from "node:fs/promises";
import http from "node:http";

const endpoint = `${process.env.OPENAI_BASE_URL}/chat/completions`;
const options = {
  method: "POST",
  // Only with a timeout does Node give up an idle socket before the server closes it.
  agent: new http.Agent({ keepAlive: true, maxFreeSockets: 10_000, timeout: 30_000 }),
  headers: { authorization: `Bearer ${process.env.OPENAI_API_KEY}`, "content-type": "application/json" },
};
const TOOLS = { Agent: ({ prompt }) => agent(prompt, "Read"), Read: ({ file_path }) => readFile(file_path, "utf8") };

function post(body) {
  return new Promise((resolve, reject) => {
    const request = http.request(endpoint, options, (response) => {
      let text = "";
      response.setEncoding("utf8").on("data", (chunk) => {
        text += chunk;
      });
      response.on("end", () => resolve(text));
    });
    request.on("error", reject).end(JSON.stringify(body));
  });
}

function replyIn(stream) {
  let content = "";
  const calls = [];
  for (const [, json] of stream.matchAll(/^data: (\{.*)$/gm)) {
    const delta = JSON.parse(json).choices[0]?.delta ?? {};
    content += delta.content ?? "";
    for (const { index, id, function: piece } of delta.tool_calls ?? []) {
      calls[index] ??= { id, type: "function", function: { name: piece.name, arguments: "" } };
      calls[index].function.arguments += piece.arguments;
    }
  }
  return { role: "assistant", content, tool_calls: calls.length > 0 ? calls : undefined };
}

async function agent(task, toolName) {
  const tools = [{ type: "function", function: { name: toolName, parameters: { type: "object" } } }];
  const messages = [{ role: "user", content: task }];
  for (;;) {
    const reply = replyIn(await post({ model: "gpt-4.1", stream: true, tools, messages }));
    if (!reply.tool_calls) return reply.content;
    const results = await Promise.all(
      reply.tool_calls.map(({ function: call }) => TOOLS[call.name](JSON.parse(call.arguments))),
    );
    messages.push(
      reply,
      ...reply.tool_calls.map(({ id }, at) => ({ role: "tool", tool_call_id: id, content: results[at] })),
    );
  }
}

console.log(await agent(process.argv[2], "Agent"));
