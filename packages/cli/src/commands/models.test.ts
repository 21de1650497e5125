import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { workspace } from "../../test/harness.js";

/** Every local preset is aimed at one server, on which only `/lab` and `/empty` list models. */
async function withServers() {
  const data = [{ id: "big", max_model_len: 20_000 }, { id: "odd\u001b[2J\nname" }];
  const server = createServer(({ url }, response) => {
    if (url === "/lab/v1/models") response.end(JSON.stringify({ data }));
    else if (url === "/empty/v1/models") response.end('{"data":null}');
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const providers = {
    lab: { baseUrl: `${url}/lab/v1` },
    quiet: { baseUrl: url, defaultModel: "m", contextWindow: 9000 },
  };
  const ws = workspace({ "~/.covey/settings.json": { providers } });
  Object.assign(ws.env, { OLLAMA_HOST: `${url}/empty/v1`, LMSTUDIO_BASE_URL: url, LLAMACPP_BASE_URL: url });
  Object.assign(ws.env, { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "test-key" });
  return ws;
}

test("lists what can be used, with windows, and a server's text made harmless", async () => {
  const { code, stdout } = await (await withServers()).covey("models");
  expect(code).toBe(0);
  for (const line of [
    /^anthropic\/claude-\S+ +[\d,]+ +default$/m,
    /^lab\/big +20,000$/m,
    /^lab\/odd.* name +unknown$/m,
    /^quiet\/m +9,000/m,
    /^ollama: it lists no models/m,
    /^llamacpp: .*HTTP 404/m,
    /^Not set up: openai/m,
  ])
    expect(stdout).toMatch(line);
  expect(stdout).not.toContain("\u001b");
});

test("one provider is asked by name, and fails if it cannot be used", async () => {
  const ws = await withServers();
  expect(JSON.parse((await ws.covey("models", "lab", "--json")).stdout)).toMatchObject({
    providers: [{ provider: "lab", models: [{ id: "big", contextWindow: 20_000 }, {}] }],
  });
  expect(await ws.covey("models", "xai")).toMatchObject({ code: 1, stdout: expect.stringContaining("XAI_API_KEY") });
  expect((await ws.covey("models", "nothing")).code).toBe(2);
});
