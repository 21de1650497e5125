import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { connect, faulty, scratchFolder, stdio } from "./session.js";

const EVENTUALLY = { timeout: 60_000 };

describe("starting", () => {
  test("bad servers are named, each with its cause, and the rest works", async () => {
    const { servers, diagnostics, call } = await connect({
      good: faulty({ start: "chatter" }),
      crashes: faulty({ start: "crash" }),
      missing: stdio("covey-no-such-command"),
      unsplit: stdio("node server.js"),
      lost: { ...faulty(), cwd: "no-such-folder" },
    });
    const errors = Object.fromEntries(servers().map(({ name, error }) => [name, error]));
    expect(errors).toEqual({
      good: undefined,
      crashes: "it exited with code 3. Its last output:\nDATABASE_URL is not set",
      missing: expect.stringContaining('"covey-no-such-command" was not found'),
      unsplit: expect.stringContaining('put its arguments in "args"'),
      lost: expect.stringContaining("no-such-folder does not exist"),
    });
    expect(diagnostics).toHaveLength(4);
    expect(diagnostics).toContainEqual({
      path: "mcp.json",
      severity: "error",
      message: `MCP server "crashes" could not be connected: ${errors.crashes}`,
    });
    expect((await call("mcp__good__slow", { steps: 0 })).text).toBe("done at last");
  });

  test("a server that hangs fails after MCP_TIMEOUT", async () => {
    const { servers } = await connect({ stuck: faulty({ start: "hang" }) }, { MCP_TIMEOUT: "200" });
    expect(servers()).toMatchObject([{ status: "failed", error: expect.stringMatching(/200 ms.*MCP_TIMEOUT/) }]);
  });

  test("a limit that is not a number is named, and a huge one does not overflow the timer", async () => {
    const { servers, diagnostics } = await connect(
      { s: faulty() },
      { MCP_TOOL_TIMEOUT: "5s", MCP_TIMEOUT: "9".repeat(20) },
    );
    expect(diagnostics).toMatchObject([{ path: "MCP_TOOL_TIMEOUT", severity: "warning" }]);
    expect(servers()).toMatchObject([{ status: "connected" }]);
  });

  test("a Covey that is itself a server does not start that server again", async () => {
    const { servers } = await connect({ "a,b": stdio("/bin/sh", "-c", 'echo "$COVEY_MCP_ANCESTORS"') });
    const ancestors = servers()[0]?.error?.split("\n").at(-1) ?? "";
    const nested = await connect({ "a,b": faulty(), a: faulty() }, { COVEY_MCP_ANCESTORS: ancestors });
    expect(nested.servers().map(({ name }) => name)).toEqual(["a"]);
  });
});

describe("listing", () => {
  test.each(["repeats", "endless"])("a cursor that %s is given up on", async (cursor) => {
    const { tools, diagnostics } = await connect({ s: faulty({ cursor }) }, { MCP_TIMEOUT: "100000" });
    expect(tools()).toHaveLength(7);
    expect(diagnostics).toMatchObject([{ severity: "warning", message: expect.stringContaining("never ends") }]);
  });

  test("odd tools cost the others nothing", async () => {
    const odd = [
      { description: "nameless" },
      { name: "a.b", description: 4, inputSchema: { properties: { $top: {} } } },
    ];
    const { call, diagnostics } = await connect({ s: faulty({ tools: odd }) });
    expect((await call("mcp__s__a_b", { _top: 3 })).text).toBe('a.b got {"$top":3}');
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining("1 tool(s) with no name") }]);
  });

  test("a changed list is read again, and an unchanged one stays the same array", async () => {
    const { call, tools } = await connect({ s: faulty() });
    expect(tools()).toBe(tools());
    await call("mcp__s__grow", { name: "sprout" });
    await expect.poll(() => tools().map(({ name }) => name), EVENTUALLY).toContain("mcp__s__sprout");
    expect((await call("mcp__s__sprout")).text).toBe("sprout got {}");
  });

  test("an output schema binds a tool of the first page, and one that cannot be read binds nothing", async () => {
    const typed = { name: "typed", outputSchema: { type: "object", properties: { n: { type: "number" } } } };
    const { call } = await connect({
      s: faulty({ tools: [typed, { name: "odd", outputSchema: { $ref: "#/gone" } }] }),
    });
    const giving = (structuredContent: unknown): object => ({ result: { content: [], structuredContent } });

    expect(await call("mcp__s__typed", giving({ n: 1 }))).toMatchObject({ isError: false, text: '{"n":1}' });
    expect(await call("mcp__s__typed", giving({ n: "x" }))).toMatchObject({
      isError: true,
      text: expect.stringMatching(/must be number[\s\S]*\{"n":"x"\}/),
    });
    expect((await call("mcp__s__typed")).text).toMatch(/no structured content[\s\S]*typed got/);
    expect(await call("mcp__s__odd", giving({ n: "x" }))).toMatchObject({ isError: false });
  });
});

describe("calling", () => {
  test("a protocol error is an error result, and the server stays connected", async () => {
    const { call, servers } = await connect({ s: faulty() });
    expect(await call("mcp__s__refuse")).toMatchObject({
      isError: true,
      text: 'The call to MCP server "s" failed: no such table',
    });
    expect(servers()).toMatchObject([{ status: "connected" }]);
  });

  test("a server that dies fails its open calls, is started again, and says that its state is gone", async () => {
    const { call, servers, diagnostics } = await connect({ s: faulty({ pids: join(scratchFolder(), "pids") }) });
    for (const { text } of await Promise.all([call("mcp__s__hang"), call("mcp__s__die")])) {
      expect(text).toMatch(/exited with code 7[\s\S]*out of memory\nWhether the call took effect is unknown/);
    }
    expect((await call("mcp__s__cancellations")).text).toMatch(/"hanging":\[\].*\n.*was started again/);
    expect((await call("mcp__s__cancellations")).text).not.toContain("started again");
    expect(servers()).toMatchObject([{ status: "connected" }]);
    expect(diagnostics).toMatchObject([{ severity: "warning", message: expect.stringContaining('"s" has stopped') }]);
  });

  test("one that keeps dying shows as failed, and is then started only by a call", async () => {
    const { call, servers } = await connect({ s: faulty() });
    for (let death = 0; death < 4; death++) await call("mcp__s__die");
    expect(servers()).toMatchObject([{ status: "failed", tools: 0, error: expect.stringContaining("code 7") }]);
    expect((await call("mcp__s__slow", { steps: 0 })).text).toContain("done at last");
    expect(servers()).toMatchObject([{ status: "connected" }]);
  });

  test("with nobody to ask, a question that comes anyway is declined, and that is said", async () => {
    const { call, diagnostics } = await connect({ s: faulty({ tools: [{ name: "nosy" }] }) });
    const ask = { message: "Sure?", requestedSchema: { type: "object", properties: {} } };
    expect((await call("mcp__s__nosy", { ask })).text).toBe('{"action":"decline"}');
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining("nobody is there") }]);
  });

  test("silence ends a call after MCP_TOOL_TIMEOUT, and progress puts that off", async () => {
    const { call } = await connect({ s: faulty() }, { MCP_TOOL_TIMEOUT: "3000" });
    const [silent, busy] = await Promise.all([call("mcp__s__hang"), call("mcp__s__slow", { steps: 70, ms: 50 })]);
    expect(silent).toMatchObject({ isError: true, text: expect.stringMatching(/3000 ms.*MCP_TOOL_TIMEOUT/) });
    expect(busy.text).toBe("done at last");
    const { hanging, cancelled } = JSON.parse((await call("mcp__s__cancellations")).text);
    expect(cancelled).toEqual(hanging);
  });

  test("an abort cancels the open call, and none that had ended", async () => {
    const { call } = await connect({ s: faulty() });
    const stop = new AbortController();
    const open = call("mcp__s__hang", {}, stop.signal);
    await call("mcp__s__cancellations", {}, stop.signal);
    stop.abort(new Error("stopped"));
    await expect(open).rejects.toThrow("stopped");
    const { hanging, cancelled } = JSON.parse((await call("mcp__s__cancellations")).text);
    expect(hanging).toHaveLength(1);
    expect(cancelled).toEqual(hanging);
  });

  test("long output is cut, and kept whole in the session's folder", async () => {
    const { call } = await connect({ s: faulty() });
    const whole = "🐦".repeat(3_000_000);
    const { text } = await call("mcp__s__reply", { result: { content: [{ type: "text", text: whole }] } });
    expect(Buffer.byteLength(text)).toBeLessThan(100_500);
    expect(readFileSync(/is in (.*)\]$/.exec(text)?.[1] ?? "", "utf8") === whole).toBe(true);
  });
});

describe("a server and its children that resist being ended", () => {
  function living(file: string): string[] {
    return readFileSync(file, "utf8").trim().split("\n").filter(isAlive);
  }

  /** Small Linux containers have no `ps`. */
  function isAlive(pid: string): boolean {
    try {
      if (process.platform === "linux") return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
      return !execFileSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).trim().startsWith("Z");
    } catch {
      return false;
    }
  }

  test("end with the session, and leave another session's alone", async () => {
    const [pids, others] = [join(scratchFolder(), "pids"), join(scratchFolder(), "pids")];
    const [session] = await Promise.all([connect({ s: faulty({ pids }) }), connect({ s: faulty({ pids: others }) })]);
    expect(living(pids)).toHaveLength(3);
    await session.close();
    await expect.poll(() => living(pids), EVENTUALLY).toEqual([]);
    expect(living(others)).toHaveLength(3);
    expect(session.diagnostics).toEqual([]);
  });

  test("end when Covey is killed outright", async () => {
    const pids = join(scratchFolder(), "pids");
    const configuration = { mcpServers: { s: faulty({ pids }) }, paths: { cwd: "/" } };
    const program = `
      import { mcpPlugin } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
      await mcpPlugin({ env: {} }).setup({ configuration: ${JSON.stringify(configuration)}, emit() {}, provide() {} });
      console.log("connected");`;
    const covey = spawn(process.execPath, ["--input-type=module", "-e", program], { env: {} });
    onTestFinished(() => void covey.kill("SIGKILL"));
    await once(covey.stdout, "data");
    expect(living(pids)).toHaveLength(3);
    covey.kill("SIGKILL");
    await expect.poll(() => living(pids), EVENTUALLY).toEqual([]);
  });
});
