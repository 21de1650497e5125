// One script's QuickJS. The function may be run in a thread, from its own text, so it uses nothing outside itself.
import type * as QuickJsPackage from "quickjs-wasi";

export interface EngineOptions {
  wasm: object;
  /** The text of `scriptGlobals` and of `scriptApi`. */
  globals: string;
  api: string;
  /** Of `agent()`, and of each other call but timers. */
  maxCalls: number;
  /** Of CPU, for one command. */
  sliceMs: number;
}

export interface Command {
  /** With none, the script is only compiled. */
  method?: "start" | "answer" | "stalled";
  value?: object;
  script?: { code: string; file: string };
}

export interface Fault {
  message: string;
  stack?: string;
  /** `slice` if it ran out of time. */
  code?: string;
}

export interface Reply {
  /** Unchecked: the script may have changed its own JSON or Object. */
  said: [kind: string, value: unknown][];
  fault?: Fault;
}

export interface Engine {
  run(command: Command): Reply;
  close(): void;
}

export async function openEngine(
  { QuickJS, Intrinsics, JSException }: Pick<typeof QuickJsPackage, "QuickJS" | "Intrinsics" | "JSException">,
  borrow: (json: string) => string,
  { wasm, globals, api: apiText, maxCalls, sliceMs }: EngineOptions,
): Promise<Engine> {
  type Handle = QuickJsPackage.JSValueHandle;
  const MEMORY_MB = 128;
  const STACK_BYTES = 256 * 1024;
  const MAX_MESSAGE_CHARS = 8_000_000;
  const MAX_TOTAL_CHARS = 200_000_000;
  const MAX_LINES = 10_000;
  const MAX_TIMERS = 100_000;

  const calls = new Map<unknown, number>();
  let [chars, lines] = [0, 0];
  let said: Reply["said"] = [];
  let slice = { at: Number.POSITIVE_INFINITY, cpu: process.cpuUsage() };
  /** Why the script must stop. */
  let fault: Fault | undefined;

  function mustStop(): boolean {
    // A busy or sleeping machine is no fault of the script's, so the clock only says when to look at the CPU time.
    if (!fault && performance.now() - slice.at > sliceMs) {
      const { user, system } = process.cpuUsage(slice.cpu);
      if (user + system > sliceMs * 1000) fault = { message: "It ran for too long", code: "slice" };
    }
    return fault !== undefined;
  }

  function hear(kind: string, json: string): string | undefined {
    try {
      if (json.length > MAX_MESSAGE_CHARS)
        throw new Error(`A prompt, a log line or the result is over ${MAX_MESSAGE_CHARS / 1e6} million characters`);
      if (kind === "borrow") return borrow(json);
      if (["log", "phase", "caught"].includes(kind) && ++lines > MAX_LINES) {
        if (lines === MAX_LINES + 1) said.push(["log", "Further lines are left out."]);
        return undefined;
      }
      const value = JSON.parse(json);
      if (kind === "threw") fault = { message: String(value.message), stack: String(value.stack) };
      else said.push([kind, value]);
      const passed = kind === "request" && limitPassedBy(value.kind, json.length);
      if (passed) fault = { message: passed, code: "workflow_limit" };
    } catch (error) {
      fault = { message: (error as Error).message };
    }
    return undefined;
  }

  function limitPassedBy(kind: unknown, length: number): string | undefined {
    const count = (calls.get(kind) ?? 0) + 1;
    calls.set(kind, count);
    chars += length;
    const [name, most, setting] =
      kind === "timer" ? ["setTimeout", MAX_TIMERS, ""] : [kind, maxCalls, " (subagents.maxPerWorkflow)"];
    if (count > most)
      return `The script called ${name}() more than ${most} times, which is the limit of one run${setting}`;
    if (chars > MAX_TOTAL_CHARS)
      return `The script's prompts are over ${MAX_TOTAL_CHARS / 1e6} million characters in all`;
    return undefined;
  }

  function explain(error: unknown): string {
    const { name, message }: Partial<Error> = Object(error);
    if (message === "out of memory") return `The script needed more than ${MEMORY_MB} MB of memory, and was stopped`;
    const hint =
      name === "SyntaxError" ? ". A script is plain JavaScript, with no types, imports or other exports" : "";
    return `${name}: ${message}${hint}`;
  }

  function onUnhandledRejection(promise: Handle, error: Handle, isHandled: boolean): void {
    try {
      const note = api.getProp("rejected");
      vm.callFunction(note, vm.undefined, promise, error, isHandled ? vm.true : vm.false).dispose();
      note.dispose();
    } catch {
      // The script is out of stack, memory or time, and that is reported by itself.
    }
  }

  function perform({ method, value = {}, script }: Command): void {
    const compiled = script ? [vm.evalCode(script.code, script.file)] : [];
    const handles = [...compiled];
    if (method) {
      const [target, json] = [api.getProp(method), vm.newString(JSON.stringify(value))];
      handles.push(target, json, vm.callFunction(target, vm.undefined, json, ...compiled));
    }
    for (const handle of handles) handle.dispose();
    if (method) vm.executePendingJobs();
  }

  const vm = await QuickJS.create({
    wasm: wasm as never,
    memoryLimit: MEMORY_MB * 1024 * 1024,
    maxStackSize: STACK_BYTES,
    intrinsics: (Intrinsics.ALL & ~(Intrinsics.PERFORMANCE | Intrinsics.WEAK_REF)) >>> 0,
    timezoneOffset: 0,
    interruptHandler: mustStop,
    onUnhandledRejection,
  });
  const send = vm.newFunction("send", (kind, json) => {
    const reply = mustStop() ? undefined : hear(String(kind?.toString()), String(json?.toString()));
    return reply === undefined ? vm.undefined : vm.newString(reply);
  });
  const install = (text: string): Handle =>
    vm.callFunction(vm.evalCode(`"use strict"; (${text})`, "covey"), vm.undefined, send);
  install(globals);
  const api = install(apiText);

  return {
    run(command) {
      said = [];
      slice = { at: performance.now(), cpu: process.cpuUsage() };
      try {
        perform(command);
        return { said, fault };
      } catch (error) {
        const stack = fault?.stack ?? (error instanceof JSException ? error.stack : undefined);
        return { said, fault: { ...(fault ?? { message: explain(error) }), stack } };
      }
    },
    close: () => vm.dispose(),
  };
}
