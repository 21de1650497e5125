import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { bash, call, delegate, together } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { BYPASS, running, uniqueSleep, until, workspace } from "./harness.js";

const read = (file_path: string) => call("Read", { file_path });
const edit = (old_string: string, new_string: string) =>
  call("Edit", { file_path: "src/a.ts", old_string, new_string });
const texts = (results: readonly { text: string }[]) => results.map(({ text }) => text);

/** A command that ends once `sleep` runs in a session of its own, where no signal to the command's group reaches it. */
function daemon(sleep: string): string {
  const options = '{ detached: true, stdio: "ignore" }';
  return `node -e 'child_process.spawn("sleep", ["${sleep.slice("sleep ".length)}"], ${options}).unref()'`;
}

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

test("a child finds, reads, edits and checks a file", async () => {
  const ws = workspace({ "src/a.ts": "const a = 41;\r\n" });
  const todos = [{ content: "Fix a", activeForm: "Fixing a", status: "in_progress" }];
  const run = await ws.run(
    {
      root: [delegate("a"), "done"],
      a: [
        together(call("Glob", { pattern: "*.ts" }), call("Grep", { pattern: "41" }), call("TodoWrite", { todos })),
        together(read("src/a.ts"), edit("41", "42"), edit("42", "43"), bash("cd src"), bash("cat a.ts")),
        "fixed",
      ],
    },
    BYPASS,
  );
  expect(texts(run.resultsOf("a", 0))).toEqual(["src/a.ts", "src/a.ts", expect.stringMatching(/0 of 1 done.*Fix a/)]);
  expect(texts(run.resultsOf("a", 1)).at(-1)).toBe("const a = 43;");
  expect(ws.read("src/a.ts")).toBe("const a = 43;\r\n");
});

test("shell state and the record of files read are each agent's own, and survive a resume", async () => {
  const ws = workspace({ "src/a.ts": "41" });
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
  const first = await ws.run(script, BYPASS);
  expect(texts(first.resultsOf("a"))).toEqual([`${ws.cwd} .`, expect.stringMatching(/You have not read/)]);
  const second = await ws.run(script, { prompt: "go on", args: [...BYPASS.args, "--resume", first.json.session_id] });
  expect(texts(second.resultsOf("root", 3))[0]).toBe(`${ws.path("src")} root.`);
  expect(ws.read("src/a.ts")).toBe("42");
});

test("a child's processes end with it, and the root's with the run", async () => {
  const [childs, roots] = [uniqueSleep(600), uniqueSleep(600)];
  const seen: boolean[] = [];
  const look = (): string => {
    seen.push(running(childs), running(roots));
    return "looked";
  };
  await workspace().run({ root: [bash(daemon(roots)), delegate("a"), look], a: [bash(daemon(childs)), look] }, BYPASS);
  look();
  expect(seen).toEqual([true, true, false, true, false, false]);
});

test.each(["SIGKILL", "SIGINT", "SIGTERM"] as const)("no process outlives a Covey that gets %s", async (signal) => {
  const ws = workspace();
  const sleeps = [uniqueSleep(600), uniqueSleep(600), uniqueSleep(600)] as const;
  await ws.model({
    root: [call("Bash", { command: sleeps[0], run_in_background: true }), delegate("a")],
    a: [bash(daemon(sleeps[1])), bash(`nohup ${sleeps[2]}`)],
  });
  const { child, done } = ws.start(ws.headless(BYPASS));
  await until(() => sleeps.every(running), "the commands to start");
  child.kill(signal);
  await done;
  await until(() => !sleeps.some(running), "the commands to end");
  expect(sleeps.filter(running)).toEqual([]);
});

test("a child hears how its background command ended", async () => {
  const background = call("Bash", { command: "sleep 0.3; echo BUILT; exit 7", run_in_background: true });
  const run = await workspace().run({ root: [delegate("a"), "done"], a: [background, "waiting", "heard"] }, BYPASS);
  expect(run.heardBy("a")).toMatch(/<task-notification>.*failed.*BUILT\n\[Exit code 7\]/s);
});

test("long output is saved where the agent may read it unasked, without the provider's key", async () => {
  const ws = workspace({ "long.txt": "line sk-the-provider-key\n".repeat(9000) });
  const savedIn = (text = ""): string => /The whole is in (\S+)\]/.exec(text)?.[1] ?? "";
  const run = await ws.run(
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
  const run = await workspace().run(
    { root: [together(fetch("/near"), fetch("/far"), call("WebFetch", { url: "ftp://a", prompt: "" })), "done"] },
    { args: ["--allowedTools", "WebFetch(domain:127.0.0.1)"] },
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
  const run = await workspace().run(
    { root: [call("WebFetch", { url, prompt: "[[reader]] What?" }), "done"], reader: ["Only filler."] },
    BYPASS,
  );
  expect(texts(run.resultsOf("root"))).toEqual([expect.stringMatching(/a model read it.*Only filler\./s)]);
});

test("WebSearch is offered only with a back end", async () => {
  const ws = workspace();
  expect((await ws.run({ root: ["done"] })).of("root")[0]?.toolNames).not.toContain("WebSearch");
  const { url } = await site({
    "/search": { body: JSON.stringify({ results: [{ url: "https://a.test/", title: "Found" }] }) },
  });
  ws.write("~/.covey/settings.json", { webSearch: { backend: "searxng", url } });
  const run = await ws.run({ root: [call("WebSearch", { query: "a" }), "done"] }, BYPASS);
  expect(texts(run.resultsOf("root"))).toEqual([expect.stringContaining("1. Found\nhttps://a.test/")]);
});
