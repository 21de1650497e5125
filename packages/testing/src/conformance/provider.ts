import assert from "node:assert/strict";
import {
  type Message,
  type ModelReply,
  type Provider,
  ProviderError,
  type StreamOptions,
  textOf,
} from "@covey/contracts";
import type { RequestLog } from "../script/player.js";
import { call, together } from "../script/replies.js";
import type { Reply, Script } from "../script/script.js";
import { type Check, type Checks, suite } from "./check.js";

const CONTEXT_LIMIT = 20_000;
const PROMPT = {
  system: "Be brief.",
  tools: [
    { name: "Look", description: "Looks", inputSchema: { type: "object", properties: { at: { type: "string" } } } },
  ],
};

const FAULTS: Readonly<Record<string, [Reply, ProviderError["fault"]]>> = {
  key: [{ status: 401 }, "auth"],
  payment: [{ status: 402 }, "quota"],
  invalid: [{ status: 400 }, "rejected"],
  server: [{ status: 500 }, "transient"],
  rate: [{ status: 429 }, "rate_limit"],
  cut: [{ text: "half of this is never to be used ".repeat(9), cut: true }, "transient"],
};

const script: Script = {
  ...Object.fromEntries(Object.entries(FAULTS).map(([marker, [reply]]) => [marker, reply])),
  talk: "A reply that comes in more than one piece, with 🦆 in it.",
  work: [{ thinking: "Both, then.", ...together(call("Look", { at: "a" }), call("Look")) }, call("Look"), "seen"],
  confused: { calls: [{ name: "Look", input: '{"at": ' }] },
  long: { text: "cut short", stop: "length" },
  later: { status: 429, headers: { "retry-after": "7" } },
  stalled: { text: "never finished ".repeat(20), cut: "stall" },
};

interface ProviderSubject {
  provider: Provider;
  /** The id of a model to ask it for. */
  model: string;
  /** The scripted model or server that it reaches. */
  log: RequestLog;
  close?(): unknown;
}

function say(text: string): Message {
  return { role: "user", parts: [{ type: "text", text }] };
}

function ask(
  { provider, model }: ProviderSubject,
  messages: Message[],
  options: Partial<StreamOptions> = {},
): Promise<ModelReply> {
  const request = { model: { provider: provider.name, id: model }, prompt: PROMPT, messages, maxOutputTokens: 4096 };
  return provider.stream(request, { signal: new AbortController().signal, onActivity() {}, onDelta() {}, ...options });
}

async function failureOf(subject: ProviderSubject, text: string): Promise<ProviderError> {
  const error: unknown = await ask(subject, [say(text)]).catch((thrown) => thrown);
  assert.ok(ProviderError.is(error), `${text.slice(0, 20)} gave no ProviderError`);
  return error;
}

function answered({ parts }: ModelReply): Message[] {
  const content = [{ type: "text", text: "found" } as const];
  const results = parts.flatMap((part) =>
    part.type === "call" ? [{ type: "result", callId: part.id, content, isError: false } as const] : [],
  );
  return [
    { role: "assistant", parts },
    { role: "user", parts: results },
  ];
}

const checks: Checks<ProviderSubject> = {
  async "streams a reply, and gives it whole with its usage"(subject) {
    let [streamed, activity] = ["", 0];
    const reply = await ask(subject, [say("[[talk]]")], {
      onActivity: () => void activity++,
      onDelta({ text }) {
        streamed += text;
      },
    });
    assert.deepEqual([textOf(reply.parts), streamed, reply.stop], [script.talk, script.talk, "end"]);
    assert.deepEqual(reply.usage, subject.log.requests[0]?.usage);
    assert.ok(activity > 0);
  },
  async "sends the system prompt, the tools and the output limit"(subject) {
    await ask(subject, [say("[[talk]]")]);
    const [sent] = subject.log.requests;
    assert.deepEqual([sent?.system, sent?.tools, sent?.maxOutputTokens], [PROMPT.system, PROMPT.tools, 4096]);
  },
  async "carries calls, results and reasoning through a legal conversation"(subject) {
    const messages = [say("[[work]]")];
    const first = await ask(subject, messages);
    const shown = first.parts.map((part) => (part.type === "call" ? part.input : part.text));
    assert.deepEqual(shown, ["Both, then.", { at: "a" }, {}]);
    messages.push(...answered(first));
    messages.push(...answered(await ask(subject, [...messages])), say("and then?"));
    assert.equal(textOf((await ask(subject, messages)).parts), "seen");
    assert.deepEqual(
      subject.log.resultsOf("work").map(({ text }) => text),
      ["found", "found"],
    );
    assert.deepEqual(subject.log.refused, []);
  },
  async "marks a call whose arguments are not JSON"(subject) {
    const [part] = (await ask(subject, [say("[[confused]]")])).parts;
    assert.ok(part?.type === "call" && part.malformed !== undefined);
    assert.deepEqual(part.input, {});
  },
  async "says when the output limit cut a reply"(subject) {
    assert.equal((await ask(subject, [say("[[long]]")])).stop, "length");
  },
  async "names each kind of fault, after a single attempt"(subject) {
    for (const [marker, [, fault]] of Object.entries(FAULTS)) {
      assert.equal((await failureOf(subject, `[[${marker}]]`)).fault, fault, marker);
      assert.equal(subject.log.of(marker).length, 1, marker);
    }
  },
  async "passes on how long to wait"(subject) {
    assert.equal((await failureOf(subject, "[[later]]")).details.retryAfterMs, 7000);
  },
  async "reports a conversation that does not fit"(subject) {
    assert.equal((await failureOf(subject, "word ".repeat(CONTEXT_LIMIT))).fault, "overflow");
  },
  async "rejects when it is aborted in mid-reply"(subject) {
    const stop = new AbortController();
    await assert.rejects(ask(subject, [say("[[stalled]]")], { signal: stop.signal, onActivity: () => stop.abort() }));
  },
};

/** `open` gives a provider that reaches this script: a `scriptedModel`, or an adapter aimed at `startProviderServer`. */
export function providerConformance(
  open: (script: Script, options: { contextLimit: number }) => ProviderSubject | Promise<ProviderSubject>,
): Check[] {
  return suite(
    checks,
    () => open(script, { contextLimit: CONTEXT_LIMIT }),
    (subject) => subject.close?.(),
  );
}
