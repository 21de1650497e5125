import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { bash, call, delegate, together } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { BYPASS, daemon, project, read, running, uniqueSleep } from "./app.js";

const edit = (old_string: string, new_string: string) =>
  call("Edit", { file_path: "src/a.ts", old_string, new_string });
const texts = (results: readonly { text: string }[]) => results.map(({ text }) => text);

async function site(
  pages: Record<string, { body?: string; location?: string }>,
): Promise<{ url: string; seen: string[] }> {
  const seen: string[] = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://site");
    const { body, location } = pages[pathname] ?? {};
    seen.push(pathname);
    response.writeHead(location ? 302 : 200, location ? { location } : {}).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}

test("shell state and the record of files read are each agent's own, and survive a resume", async () => {
  const app = project({ "src/a.ts": "41" });
  const where = bash('echo "$PWD $MARK."');
  const script = {
    root: [
      together(read("src/a.ts"), bash("cd src; export MARK=root")),
      delegate("a"),
      "paused",
      together(where, edit("41", "42")),
      "done",
    ],
    a: [together(where, edit("41", "0")), "tried"],
  };
  const first = await app.run(script, BYPASS);
  expect(texts(first.resultsOf("a"))).toEqual([`${app.cwd} .`, expect.stringMatching(/You have not read/)]);
  const second = await app.run(script, { ...BYPASS, prompt: "go on", resume: true });
  expect(texts(second.resultsOf("root", 3))[0]).toBe(`${app.path("src")} root.`);
  expect(app.read("src/a.ts")).toBe("42");
});

test("a child's processes end with it, and the root's with the run", async () => {
  const [childs, roots] = [uniqueSleep(600), uniqueSleep(600)];
  const seen: boolean[] = [];
  const look = (): string => {
    seen.push(running(childs), running(roots));
    return "looked";
  };
  await project().run({ root: [bash(daemon(roots)), delegate("a"), look], a: [bash(daemon(childs)), look] }, BYPASS);
  look();
  expect(seen).toEqual([true, true, false, true, false, false]);
});

test("long output is saved where the agent may read it unasked, without the provider's key", async () => {
  const app = project({ "long.txt": "line sk-the-provider-key\n".repeat(9000) });
  const savedIn = (text = ""): string => /The whole is in (\S+)\]/.exec(text)?.[1] ?? "";
  const run = await app.run(
    {
      root: [
        bash("cat long.txt"),
        ({ results }) => call("Read", { file_path: savedIn(results[0]?.text), offset: 9000 }),
        "done",
      ],
    },
    { apiKey: "sk-the-provider-key" },
  );
  expect(texts(run.resultsOf("root", 1))).toEqual(["9000\tline [redacted]"]);
  expect(readFileSync(savedIn(run.resultsOf("root")[0]?.text), "utf8")).not.toContain("sk-the");
});

test("WebFetch does not follow a redirect to a domain that was not allowed", async () => {
  const other = await site({ "/": { body: "elsewhere" } });
  const { url } = await site({
    "/near": { location: "/page" },
    "/far": { location: other.url.replace("127.0.0.1", "localhost") },
    "/page": { body: "<html><h1>Hello</h1>" },
  });
  const fetch = (path: string) => call("WebFetch", { url: url + path, prompt: "What?" });
  const run = await project().run(
    { root: [together(fetch("/near"), fetch("/far"), call("WebFetch", { url: "ftp://a", prompt: "" })), "done"] },
    { allowedTools: ["WebFetch(domain:127.0.0.1)"] },
  );
  expect(texts(run.resultsOf("root"))).toEqual([
    expect.stringContaining("# Hello"),
    expect.stringMatching(/redirects to http:\/\/localhost.*not fetched/),
    expect.stringContaining("is not a web address"),
  ]);
  expect(other.seen).toEqual([]);
});

test("WebFetch has the model answer from a long page", async () => {
  const { url } = await site({ "/": { body: "filler ".repeat(5000) } });
  const run = await project().run(
    { root: [call("WebFetch", { url, prompt: "[[reader]] What?" }), "done"], reader: ["Only filler."] },
    BYPASS,
  );
  expect(texts(run.resultsOf("root"))).toEqual([expect.stringMatching(/a model read it.*Only filler\./s)]);
});

test("WebSearch is offered only with a back end", async () => {
  const app = project();
  expect((await app.run({ root: ["done"] })).of("root")[0]?.toolNames).not.toContain("WebSearch");
  const { url } = await site({
    "/search": { body: JSON.stringify({ results: [{ url: "https://a.test/", title: "Found" }] }) },
  });
  app.write("~/.covey/settings.json", { webSearch: { backend: "searxng", url } });
  const run = await app.run({ root: [call("WebSearch", { query: "a" }), "done"] }, BYPASS);
  expect(texts(run.resultsOf("root"))).toEqual([expect.stringContaining("1. Found\nhttps://a.test/")]);
});
