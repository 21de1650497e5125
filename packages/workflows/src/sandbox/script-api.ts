// This function is run inside QuickJS, from its own text. It can use nothing else of this module or of Node.

/** The script's only way out: a kind of message, and its JSON. */
export type Send = (kind: string, json: string) => string | undefined;

/** A script's body, given the names that it sees. */
type Compiled = (names: object) => () => Promise<unknown>;

interface Answer {
  value?: unknown;
  error?: string;
  outputTokens?: number;
}

export function scriptApi(send: Send) {
  const { stringify, parse } = JSON;
  const waiting = new Map<number, (answer: Answer, compiled?: Compiled) => void>();
  /** Rejected promises that nothing has handled so far, with their errors. */
  const unhandled = new Map<unknown, unknown>();
  let lastId = 0;
  let spent = 0;
  let total: number | null = null;

  function request(kind: string, body: object, onAnswer: (answer: Answer, compiled?: Compiled) => void): number {
    const json = stringify({ id: lastId + 1, kind, ...body });
    waiting.set(++lastId, onAnswer);
    send("request", json);
    return lastId;
  }

  function ask<Value>(kind: string, body: object, use?: (compiled: Compiled) => Promise<Value>): Promise<unknown> {
    // Made now, so that it has the line of the call.
    const error = new Error();
    return new Promise((resolve, reject) =>
      request(kind, body, (answer, compiled) => {
        if (answer.error !== undefined) reject(Object.assign(error, { message: answer.error }));
        else resolve(use && compiled ? use(compiled) : answer.value);
      }),
    );
  }

  function report(kind: string, error: unknown): void {
    const isError = error instanceof Error;
    const message = isError ? `${error.name === "Error" ? "" : `${error.name}: `}${error.message}` : shown(error);
    send(kind, stringify({ message, stack: isError ? String(error.stack) : "" }));
  }

  function shown(value: unknown): string {
    try {
      return typeof value === "object" && !(value instanceof Error) ? stringify(value) : String(value);
    } catch {
      return "[a value that cannot be shown]";
    }
  }

  async function orNull(work: () => unknown): Promise<unknown> {
    try {
      return await work();
    } catch (error) {
      report("caught", error);
      return null;
    }
  }

  function expectFunctions(values: unknown[], advice: string): void {
    if (!values.every((each) => typeof each === "function")) throw new TypeError(advice);
  }

  async function parallel(thunks: (() => unknown)[]): Promise<unknown[]> {
    const advice = "parallel() takes a list of functions, such as () => agent(…), and not promises";
    if (!Array.isArray(thunks)) throw new TypeError(advice);
    expectFunctions(thunks, advice);
    return Promise.all(thunks.map((thunk) => orNull(thunk)));
  }

  async function pipeline(items: unknown[], ...stages: ((...given: unknown[]) => unknown)[]): Promise<unknown[]> {
    if (!Array.isArray(items)) throw new TypeError("pipeline() takes a list of items first");
    expectFunctions(stages, "Each stage of pipeline() must be a function");
    const through = async (item: unknown, index: number): Promise<unknown> => {
      let value = item;
      for (const stage of stages) {
        value = await stage(value, item, index);
        if (value === null) break;
      }
      return value;
    };
    return Promise.all(items.map((item, index) => orNull(() => through(item, index))));
  }

  const log = (...parts: unknown[]): void => void send("log", stringify(parts.map(shown).join(" ")));

  const budget = Object.freeze({
    get total() {
      return total;
    },
    spent: () => spent,
    remaining: () => (total === null ? Number.POSITIVE_INFINITY : Math.max(0, total - spent)),
  });

  /** `within` is the request of the `workflow()` call that runs this script, if one does. */
  function namesFor(args: unknown, within?: number): object {
    let current: string | undefined;
    async function agent(prompt: unknown, options: unknown): Promise<unknown> {
      if (typeof prompt !== "string" || !prompt.trim()) throw new TypeError("agent() takes a prompt first, as text");
      if (total !== null && spent >= total) throw new Error(`The budget of ${total} output tokens is used up`);
      const { label, phase, schema, model, effort, isolation, agentType, check, writes } = Object(options);
      const known = { label, schema, model, effort, isolation, agentType, check, writes };
      return ask("agent", { prompt, options: known, phase: phase == null ? current : String(phase), within });
    }
    return {
      args,
      budget,
      log,
      parallel,
      pipeline,
      phase(title: unknown): void {
        current = String(title);
        send("phase", stringify({ title: current, within }));
      },
      agent: (prompt: unknown, options: unknown) => agent(prompt, options),
      async land(labels: unknown, options: unknown): Promise<unknown> {
        return ask("land", { labels: [labels].flat(), check: Object(options).check });
      },
      async workflow(reference: unknown, given: unknown): Promise<unknown> {
        if (within !== undefined) throw new Error("workflow() goes one level deep, and this script was started by it");
        const { name, scriptPath } = typeof reference === "string" ? { name: reference } : Object(reference);
        const [id, json] = [lastId + 1, stringify(given)];
        return ask("workflow", { name, scriptPath }, (compiled) => compiled(namesFor(json && parse(json), id))());
      },
    };
  }

  function setTimeout(callback: (...given: unknown[]) => void, ms: unknown, ...given: unknown[]): number {
    expectFunctions([callback], "setTimeout() takes a function first");
    return request("timer", { ms: Math.min(Math.max(0, Number(ms) || 0), 2 ** 31 - 1) }, () => {
      try {
        callback(...given);
      } catch (error) {
        report("threw", error);
      }
    });
  }

  function clearTimeout(id: number): void {
    if (waiting.has(id)) send("cancel", stringify(id));
  }

  const printers = ["log", "info", "warn", "error", "debug", "dir", "table", "trace"];
  const console = Object.fromEntries(printers.map((name) => [name, log]));
  Object.assign(globalThis, { setTimeout, clearTimeout, console });

  return {
    start(json: string, compiled: Compiled): void {
      const given = parse(json);
      total = given.tokenBudget ?? null;
      const names = namesFor(given.args);
      Object.assign(globalThis, names);
      compiled(names)()
        .then((value) => {
          let result: string | undefined;
          try {
            result = stringify(value);
          } catch (error) {
            throw new TypeError(`What the script returned is not JSON: ${Object(error).message}`);
          }
          for (const error of unhandled.values()) report("caught", error);
          send("returned", result ?? "null");
        })
        .catch((error) => report("threw", error));
    },

    answer(json: string, compiled?: Compiled): void {
      const answer = parse(json);
      const onAnswer = waiting.get(answer.id);
      waiting.delete(answer.id);
      spent += answer.outputTokens ?? 0;
      onAnswer?.(answer, compiled);
    },

    rejected(promise: unknown, error: unknown, isHandled: boolean): void {
      if (isHandled) unhandled.delete(promise);
      else unhandled.set(promise, error);
    },

    stalled(): void {
      if (unhandled.size > 0) report("threw", [...unhandled.values()].at(-1));
    },
  };
}
