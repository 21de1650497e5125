import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { call } from "@covey/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { TestServer } from "../../packages/postgres/test/server.js";
import { prepareExample, scratch } from "./run-example.js";

const server = TestServer.forFile();
/** Where each user's run is when the first replica is killed. Half of the users of each kind begin on that one. */
const KINDS = ["waits for the model", "is being streamed", "is paused", "has made its refund", "races"] as const;
const USERS = Array.from({ length: 50 }, (_, index) => ({
  name: `u${index}`,
  kind: KINDS[index % 5],
  first: index % 2,
}));
const RETRY_MS = 250;

/** Each has a home and a folder of its own, as on two machines. */
async function startReplica({ file, env }) {
  const options = { cwd: scratch(), env: { ...env, HOME: scratch() } };
  const child = spawn(process.execPath, [file], { ...options, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const kill = async () => void (child.kill("SIGKILL") && (await exited));
  onTestFinished(kill);
  return { url: `http://127.0.0.1:${JSON.parse(await once(child.stdout, "data")).port}`, kill };
}

async function* eventsOf(response: Response) {
  let rest = "";
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const frames = (rest + text).split("\n\n");
    rest = frames.pop();
    for (const frame of frames) for (const [, json] of frame.matchAll(/^data: (.*)/gm)) yield JSON.parse(json);
  }
}

/** A client behind a balancer: each request goes to the next replica, and it reads on from its last cursor. */
async function chat({ name, first }, urls: string[], events, mayAnswer: Promise<unknown>): Promise<void> {
  let turn = first;
  const request = (path: string, body?: string) => {
    const cursor = events.findLast((event) => event.cursor)?.cursor;
    const headers = { "x-user": name, ...(cursor && { "last-event-id": cursor }) };
    return fetch(`${urls[turn++ % 2]}/chats/${name}${path}`, { method: body ? "POST" : "GET", body, headers });
  };
  const allow = async (id: string): Promise<void> => {
    await mayAnswer;
    await vi.waitFor(async () => expect((await request(`/${id}`, "allow")).status).toBe(204), 60_000);
  };
  const answers = [];
  // The prompt is sent again only if the service has nothing to tell of it.
  for (let mustSend = true; !events.some(({ type }) => type === "done"); await sleep(RETRY_MS)) {
    const sends = mustSend;
    mustSend = false;
    try {
      const response = await request("", sends ? `[[${name}]]` : undefined);
      mustSend = [204, 404].includes(response.status);
      // That replica is alive, so it gets the prompt.
      if (mustSend) turn--;
      for await (const event of response.ok ? eventsOf(response) : []) {
        events.push(event);
        if (event.type === "approval") answers.push(allow(event.request.id));
      }
    } catch {
      // The replica is dead.
    }
  }
  await Promise.all(answers);
}

test("two replicas serve 50 users while one is killed, and each answer arrives once", async () => {
  let markKilled = (): void => {};
  const killed = new Promise<void>((resolve) => {
    markKilled = resolve;
  });
  const scriptOf = ({ name, kind, first }) => {
    const [answer, refund] = [`The answer for ${name}.`, call("refund", { order: name })];
    const held = () => killed.then(() => answer);
    const stalled = ({ attempt }) =>
      first === 0 && attempt === 0 ? { text: "lost ".repeat(40), cut: "stall" } : held();
    return [[held], [stalled], [refund, answer], [refund, held], [refund, answer]][KINDS.indexOf(kind)];
  };
  const script = Object.fromEntries(USERS.map((user) => [user.name, scriptOf(user)]));
  const example = await prepareExample("http-service", script, { PORT: "0", DATABASE_URL: server.url() });
  const replicas = await Promise.all([startReplica(example), startReplica(example)]);
  const urls = replicas.map(({ url }) => url);
  const heard = new Map(USERS.map(({ name }) => [name, []]));
  const begin = (user) =>
    chat(user, urls, heard.get(user.name), user.kind === "is paused" ? killed : Promise.resolve());
  const has = (name: string, type: string): boolean => heard.get(name).some((event) => event.type === type);
  const isInPlace = ({ name, kind, first }): boolean => {
    if (kind === "is paused") return has(name, "paused");
    if (kind === "is being streamed" && first === 0) return has(name, "delta");
    return example.model.of(name).length === (kind === "has made its refund" ? 2 : 1);
  };

  const [placed, racing] = [USERS.filter(({ kind }) => kind !== "races"), USERS.filter(({ kind }) => kind === "races")];
  const chats = placed.map(begin);
  await vi.waitFor(() => expect(placed.filter((user) => !isInPlace(user))).toEqual([]), 60_000);
  chats.push(...racing.map(begin));
  await vi.waitUntil(() => racing.some(({ name }) => has(name, "start")), { timeout: 60_000, interval: 1 });
  await replicas[0].kill();
  markKilled();
  const unanswered = () => [...heard].filter(([name]) => !has(name, "done"));
  await vi.waitFor(() => expect(unanswered()).toEqual([]), 60_000);
  await Promise.all(chats);

  for (const { name, kind, first } of USERS) {
    const stored = heard.get(name).filter(({ type, cursor }) => cursor && type !== "start" && type !== "reset");
    const refund = KINDS.indexOf(kind) >= 2 ? ["message", "approval", "answered", "tool_result"] : [];
    expect(
      stored.map(({ type }) => type),
      `${name}, which ${kind}`,
    ).toEqual([...refund, "message", "done"]);
    expect(stored.at(-1)).toMatchObject({ status: "completed", text: `The answer for ${name}.` });
    if (first === 0 && KINDS.indexOf(kind) < 2) expect(has(name, "reset"), `${name} was recovered`).toBe(true);
  }
  const counts = await server.query(
    `SELECT entry::json->>'type' AS type, count(*)::integer FROM covey.entries GROUP BY 1`,
  );
  expect(Object.fromEntries(counts.map(({ type, count }) => [type, count]))).toMatchObject({
    mail: 50,
    intent: 30,
    settled: 50,
  });
  await vi.waitFor(
    async () => expect(await server.query("SELECT id FROM covey.sessions WHERE unfinished")).toEqual([]),
    60_000,
  );
  expect(example.model.refused).toEqual([]);
});
