import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf, ProviderError } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { openRoute } from "../http/route.js";
import { wholeResponse } from "../http/whole-response.js";
import { type JsonObject, parseJson } from "../wire/json.js";
import { basePath, withPath } from "./address.js";
import { once } from "./once.js";
import type { Endpoint, Env, ServerKind } from "./types.js";

const ANSWER_LIMIT_MS = 3000;
const LOAD_LIMIT_MS = 120_000;
const POLL_MS = 250;
const LOADING = "is still loading its model";

/** What each server puts in `owned_by`. Ollama's is `library` only for the models of its own library. */
const OWNERS = new Map<unknown, ServerKind>([
  ["library", "ollama"],
  ["organization_owner", "lmstudio"],
  ["llamacpp", "llamacpp"],
]);

interface Served {
  id: string;
  contextWindow?: number;
}

/** What is known of one model's window. That of a model which is not loaded is settled when it is. */
interface Reading {
  window?: number;
  load?(): Promise<unknown>;
}

/** Gives the JSON at a path of the server's own API, or undefined. */
type Get = (path: string) => Promise<unknown>;

export type WithKey = <T>(call: (key?: string) => Promise<T>, signal: AbortSignal) => Promise<T>;

/** Asks a server which models it holds, and with what window it runs them. That is often far less than they were trained for. */
export class ServedModels {
  readonly #endpoint: Endpoint;
  readonly #url: URL;
  readonly #env: Env;
  readonly #withKey: WithKey;
  readonly #base: string;
  /** Where the server's own API lies, beside the compatible one. */
  readonly #root: string;

  constructor(endpoint: Endpoint, url: URL, env: Env, withKey: WithKey) {
    this.#endpoint = endpoint;
    this.#url = url;
    this.#env = env;
    this.#withKey = withKey;
    this.#base = basePath(url);
    this.#root = this.#base.replace(/\/v1$/, "");
  }

  /** Loads nothing, so a model that is not loaded may have no window. */
  async list(signal: AbortSignal): Promise<Served[]> {
    const rows = await this.#rows(signal);
    const read = this.#reader(rows, signal);
    return Promise.all(rows.map(async ({ id }) => ({ id, contextWindow: (await read(id)).window })));
  }

  /** For a model that is about to be called: it is loaded if only that tells. Never rejects. */
  async windowOf(modelId: string): Promise<number | undefined> {
    const read = async (): Promise<Reading> => {
      const rows = await this.#rowsOnceStarted();
      const signal = AbortSignal.timeout(2 * ANSWER_LIMIT_MS);
      return this.#reader(rows, signal)(modelId);
    };
    const { window, load } = await read();
    if (window || !load) return window;
    await load();
    return (await read()).window;
  }

  /** llama.cpp listens before it has loaded its model. None if the server cannot say. */
  async #rowsOnceStarted(): Promise<JsonObject[]> {
    const deadline = Date.now() + LOAD_LIMIT_MS;
    for (;;) {
      try {
        return await this.#rows(AbortSignal.timeout(2 * ANSWER_LIMIT_MS));
      } catch (error) {
        if (!messageOf(error).includes(LOADING) || Date.now() > deadline) return [];
        await sleep(POLL_MS);
      }
    }
  }

  async #rows(signal: AbortSignal): Promise<(JsonObject & { id: string })[]> {
    const answer = await this.#ask(`${this.#base}/models`, signal);
    const data = field(answer, "data");
    // With no models, Ollama's `data` is null.
    if (!Array.isArray(data) && data !== null) throw this.#failure("did not answer with a list of models");
    return objects(data).flatMap((row) => (typeof row.id === "string" && row.id ? [{ ...row, id: row.id }] : []));
  }

  #reader(rows: JsonObject[], signal: AbortSignal): (modelId: string) => Promise<Reading> {
    const answers = new Map<string, Promise<unknown>>();
    const get: Get = (path) => once(answers, path, () => this.#try(this.#root + path, signal));
    const kind = rows.map((row) => OWNERS.get(row.owned_by)).find(Boolean) ?? this.#endpoint.server;
    return async (id) => {
      // A server with one model answers to any name.
      const row =
        rows.find((each) => each.id === id) ?? (kind === "llamacpp" && rows.length === 1 ? rows[0] : undefined);
      const listed = size(row?.max_model_len) ?? size(row?.context_length) ?? size(field(row, "meta", "n_ctx"));
      if (kind === "ollama") return this.#ollama(id, get, signal);
      const reading =
        kind === "lmstudio" ? await this.#lmStudio(id, get) : kind ? await this.#llamaCpp(id, row, get) : {};
      return { ...reading, window: reading.window ?? listed };
    };
  }

  async #ollama(model: string, get: Get, signal: AbortSignal): Promise<Reading> {
    const tagged = (name: unknown): string =>
      String(name)
        .toLowerCase()
        .replace(/:latest$/, "");
    const loaded = objects(field(await get("/api/ps"), "models")).find(
      (row) => tagged(row.name ?? row.model) === tagged(model),
    );
    const shown = await this.#try(`${this.#root}/api/show`, signal, { model });
    const info = field(shown, "model_info");
    const trained = size(
      Object.entries(isRecord(info) ? info : {}).find(([key]) => /^[^.]+\.context_length$/.test(key))?.[1],
    );
    const set = size(Number(/^num_ctx\s+(\d+)/m.exec(String(field(shown, "parameters")))?.[1]));
    const isCloud = field(shown, "remote_host") !== undefined || /[:-]cloud$/.test(model);
    const window =
      size(loaded?.context_length) ?? (set ? Math.min(set, trained ?? set) : isCloud ? trained : undefined);
    // A request with no prompt only loads the model.
    const load = () => this.#load(`${this.#root}/api/generate`, { model, stream: false });
    return { window, ...(shown !== undefined && !loaded && !isCloud && { load }) };
  }

  async #lmStudio(model: string, get: Get): Promise<Reading> {
    const models = objects(field(await get("/api/v1/models"), "models"));
    const instances = models.flatMap(({ loaded_instances }) => objects(loaded_instances));
    const held = models.find(({ key }) => key === model.replace(/@.*/, ""));
    const instance = instances.find(({ id }) => id === model) ?? objects(held?.loaded_instances)[0];
    if (instance) return { window: size(field(instance, "config", "context_length")) };
    const older = held ? undefined : objects(field(await get("/api/v0/models"), "data")).find(({ id }) => id === model);
    if (!held && (!older || older.state === "loaded")) return { window: size(older?.loaded_context_length) };
    // Unlike its API for loading, a call leaves LM Studio free to unload the model again.
    const call = { model, messages: [{ role: "user", content: "." }], max_tokens: 1 };
    return { load: () => this.#load(`${this.#base}/chat/completions`, call) };
  }

  /** `/props` gives one slot's share of the context. A router has one for each model, and loads a model that is asked about. */
  async #llamaCpp(model: string, row: JsonObject | undefined, get: Get): Promise<Reading> {
    const status = field(row, "status", "value");
    const query = status === undefined ? "" : `?model=${encodeURIComponent(model)}`;
    if (status !== undefined && status !== "loaded") return { load: () => this.#load(`${this.#root}/props${query}`) };
    const props = size(field(await get(`/props${query}`), "default_generation_settings", "n_ctx"));
    return { window: props ?? size(objects(await get(`/slots${query}`))[0]?.n_ctx) };
  }

  #load(path: string, body?: object): Promise<unknown> {
    return this.#ask(path, AbortSignal.timeout(LOAD_LIMIT_MS), body, LOAD_LIMIT_MS).catch(() => undefined);
  }

  #try(path: string, signal: AbortSignal, body?: object): Promise<unknown> {
    return this.#ask(path, signal, body).catch(() => undefined);
  }

  #ask(path: string, signal: AbortSignal, body?: object, limitMs = ANSWER_LIMIT_MS): Promise<unknown> {
    return this.#withKey(async (key) => {
      const limit = AbortSignal.any([signal, AbortSignal.timeout(limitMs)]);
      const { status, text } = await this.#request(path, key, body, limit).catch((error: unknown) => {
        if (limit.aborted) throw this.#failure("did not answer in time");
        if (codeOf(error) === "ECONNREFUSED") throw this.#failure("is not running");
        throw this.#failure(`cannot be reached (${codeOf(error) ?? messageOf(error)})`);
      });
      if (status === 200) return parseJson(text);
      if (status === 503 && /loading model/i.test(text)) throw this.#failure(LOADING);
      if (status !== 401 && status !== 403) throw this.#failure(`answered HTTP ${status}`);
      const { name, keySource } = this.#endpoint;
      throw new ProviderError("auth", `${name} wants a valid API key (HTTP ${status}). Check ${keySource}.`, {
        status,
      });
    }, signal);
  }

  async #request(path: string, key: string | undefined, body: object | undefined, signal: AbortSignal) {
    const [pathname = "", query] = path.split("?");
    const url = withPath(this.#url, pathname);
    for (const [name, value] of new URLSearchParams(query)) url.searchParams.set(name, value);
    const { api, headers, keyHeader = api === "anthropic" ? "x-api-key" : "authorization" } = this.#endpoint;
    const route = await openRoute(url, this.#env, body ? "POST" : "GET");
    const sent = {
      connection: "close",
      "user-agent": "covey",
      ...(body && { "content-type": "application/json" }),
      ...(api === "anthropic" && { "anthropic-version": "2023-06-01" }),
      ...(key && { [keyHeader]: keyHeader === "authorization" ? `Bearer ${key}` : key }),
      ...headers,
    };
    return wholeResponse(route.send, sent, body ? [Buffer.from(JSON.stringify(body))] : [], signal);
  }

  #failure(what: string): ProviderError {
    return new ProviderError("unreachable", `The server at ${this.#url.origin} ${what}.`);
  }
}

function field(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
}

function objects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

/** Some servers give 0 or 1 for a window that they do not know. */
function size(value: unknown): number | undefined {
  return typeof value === "number" && Number.isSafeInteger(value) && value >= 128 ? value : undefined;
}
