// An editor that talks to `serveAcp` over a pair of streams, and checks every message against the SDK's schema.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, onTestFinished } from "vitest";
import { createCovey } from "../../bootstrap/src/index.js";
import { MODELS, type Repository } from "../../bootstrap/test/repository.js";
import { type AcpOptions, serveAcp } from "../src/index.js";

const schema = createRequire(import.meta.url)("@agentclientprotocol/sdk/schema/v1/schema.json");
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(schema, "acp");

// biome-ignore lint/suspicious/noExplicitAny: messages are checked against the schema
type Json = any;

/** What is wrong with a message's params or result. */
export function faultsOf(method: string, isResponse: boolean, value: unknown): string[] {
  const fits = ([name, definition]: [string, Json]) =>
    definition["x-method"] === method && name.endsWith("Response") === isResponse;
  const [name] = Object.entries(schema.$defs).find(fits) ?? [];
  if (!name) return [`${method} is no method of ACP`];
  return ajv.validate(`acp#/$defs/${name}`, value) ? [] : [`${method}: ${JSON.stringify(value)}: ${ajv.errorsText()}`];
}

export const pick = (kind: string) => (params: Json) => ({
  outcome: { outcome: "selected", optionId: params.options.find((option: Json) => option.kind === kind).optionId },
});

export class Editor {
  /** Everything that it was sent, in order. */
  readonly messages: Json[] = [];
  readonly faults: string[] = [];
  /** Answers the agent's requests. One that gives nothing leaves the request open. */
  answer: (params: Json, method: string) => Json = pick("allow_once");
  readonly #input = new PassThrough();
  readonly #waiting = new Map<number, { method: string; settle(message: Json): void }>();
  readonly #repository: Repository;
  #served: Promise<void> | undefined;
  #ids = 0;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  async start(clientCapabilities: object = {}, options: Partial<AcpOptions> = {}): Promise<this> {
    const { home, env } = this.#repository;
    const covey = await createCovey({ cwd: home, env });
    const output = new PassThrough();
    const session = { model: MODELS.anthropic, ...options.session };
    this.#served = serveAcp(covey, { input: this.#input, output, ...options, session }).finally(() => covey.close());
    createInterface({ input: output }).on("line", (line) => this.#receive(JSON.parse(line)));
    onTestFinished(async () => {
      await this.quit();
      expect(this.faults).toEqual([]);
    });
    await this.request("initialize", { protocolVersion: 1, clientCapabilities });
    return this;
  }

  async quit(): Promise<void> {
    this.#input.end();
    await this.#served;
  }

  write(line: string): void {
    if (!this.#input.writableEnded) this.#input.write(`${line}\n`);
  }

  notify(method: string, params: object): void {
    this.faults.push(...faultsOf(method, false, params));
    this.write(JSON.stringify({ jsonrpc: "2.0", method, params }));
  }

  async request(method: string, params: object): Promise<Json> {
    this.faults.push(...faultsOf(method, false, params));
    const id = ++this.#ids;
    const { result, error } = await new Promise<Json>((settle) => {
      this.#waiting.set(id, { method, settle });
      this.write(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    });
    if (error) throw Object.assign(new Error(error.message), error);
    return result;
  }

  async open(more: object = {}): Promise<string> {
    return (await this.request("session/new", { cwd: this.#repository.cwd, mcpServers: [], ...more })).sessionId;
  }

  load(sessionId: string, method = "session/load"): Promise<Json> {
    return this.request(method, { sessionId, cwd: this.#repository.cwd, mcpServers: [] });
  }

  async prompt(sessionId: string, prompt: string | object[] = "[[root]] begin"): Promise<string> {
    const blocks = typeof prompt === "string" ? [{ type: "text", text: prompt }] : prompt;
    return (await this.request("session/prompt", { sessionId, prompt: blocks })).stopReason;
  }

  sent(method: string): Json[] {
    return this.messages.filter((message) => message.method === method).map(({ params }) => params);
  }

  updates(sessionId: string, kind?: string): Json[] {
    const all = this.sent("session/update").flatMap((params) => (params.sessionId === sessionId ? params.update : []));
    return all.filter(({ sessionUpdate }) => !kind || sessionUpdate === kind);
  }

  text(sessionId: string, kind = "agent_message_chunk"): string {
    return this.updates(sessionId, kind).reduce((text, { content }) => text + (content.text ?? ""), "");
  }

  /** Each tool call as it stands after its updates. */
  calls(sessionId: string): Json[] {
    const calls = new Map<string, Json>();
    for (const update of this.updates(sessionId)) {
      const known = calls.get(update.toolCallId);
      if (update.sessionUpdate === "tool_call") expect(known, "a call's id is used once").toBeUndefined();
      else if (update.sessionUpdate === "tool_call_update") expect(known, "an update follows its call").toBeDefined();
      else continue;
      calls.set(update.toolCallId, { ...known, ...update });
    }
    return [...calls.values()];
  }

  children(sessionId: string): string[] {
    return [...new Set(this.updates(sessionId, "subagent_update").map((update) => update.sessionId))];
  }

  async #receive(message: Json): Promise<void> {
    const { id, method, params, result } = message;
    this.messages.push(message);
    if (!method) {
      const waiting = this.#waiting.get(id);
      if (waiting && !message.error) this.faults.push(...faultsOf(waiting.method, true, result));
      return waiting?.settle(message);
    }
    this.faults.push(...faultsOf(method, false, params));
    const answer = id === undefined ? undefined : await this.answer(params, method);
    if (!answer) return;
    if (!answer.error) this.faults.push(...faultsOf(method, true, answer));
    this.write(JSON.stringify({ jsonrpc: "2.0", id, ...(answer.error ? answer : { result: answer }) }));
  }
}

export function editor(repository: Repository, capabilities?: object, options?: Partial<AcpOptions>): Promise<Editor> {
  return new Editor(repository).start(capabilities, options);
}
