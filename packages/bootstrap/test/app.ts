// Runs Covey in this process as an app would, on real files, git, shell and SQLite, with the model scripted over HTTP.
import type { AgentSummary, Diagnostic, OpenSessionOptions, RunResult, Session, SessionEvent } from "@covey/contracts";
import type { ProviderServer, ProviderServerOptions, Script, ServerRequest } from "@covey/testing";
import { expect } from "vitest";
import { type CoveyOptions, createCovey } from "../src/index.js";
import { type Content, MODELS, Repository } from "./repository.js";

export { billedShare, count, once, profile, range, read, until, wordy } from "../../core/test/helpers.js";
export { daemon, running, uniqueSleep } from "./repository.js";

export const BYPASS = { session: { permissionMode: "bypassPermissions" } } as const;

/** `cwd` is relative to the repository, and `env` adds to its environment. */
interface OpenOptions extends CoveyOptions {
  /** Picks the model. A new session takes Anthropic's if absent, and a resumed one keeps its own. */
  wire?: keyof typeof MODELS;
  session?: OpenSessionOptions;
  /** Resumes the session that was opened last. */
  resume?: boolean;
}

interface Opened {
  session: Session;
  /** What is wrong with the configuration, and what the session has reported so far. */
  diagnostics: Diagnostic[];
  /** Closes the session and its ports. */
  close(): Promise<void>;
}

interface Ran extends ProviderServer {
  result: RunResult;
  children: AgentSummary[];
  /** The diagnostics, a line each. */
  warnings: string;
}

export class App extends Repository {
  #lastId: string | undefined;

  /** Opens a session in a Covey of its own, as a new process would. */
  async open({ wire, resume, session: given, cwd = ".", env, ...options }: OpenOptions = {}): Promise<Opened> {
    const covey = await createCovey({ ...options, cwd: this.path(cwd), env: { ...this.env, ...env } });
    this.onDispose(() => covey.close());
    const diagnostics = [...covey.configuration.diagnostics];
    const session = await covey.openSession({
      model: resume && !wire ? undefined : MODELS[wire ?? "anthropic"],
      resume: resume ? this.#lastId : undefined,
      ...given,
      onEvent(event: SessionEvent) {
        if (event.type === "diagnostic") diagnostics.push(event.diagnostic);
        given?.onEvent?.(event);
      },
    });
    this.#lastId = session.id;
    return { session, diagnostics, close: () => covey.close() };
  }

  /** One run that must complete, with no request refused. With a `prompt` of null, it carries on what was unfinished. */
  async run(
    script: Script<ServerRequest>,
    { prompt = "[[root]] begin", ...options }: OpenOptions & ProviderServerOptions & { prompt?: string | null } = {},
  ): Promise<Ran> {
    const model = await this.model(script, options);
    const { session, diagnostics, close } = await this.open(options);
    const result = await (prompt === null ? session.carryOn() : session.send(prompt)).finally(close);
    expect(model.refused, "requests that a provider would refuse").toEqual([]);
    expect(result.status, result.cause?.message).toBe("completed");
    const warnings = diagnostics.map(({ path, line, message }) => `${path}${line ? `:${line}` : ""}: ${message}`);
    return Object.assign(model, { result, children: session.agents().slice(1), warnings: warnings.join("\n") });
  }
}

/** Makes a repository with these files committed, for the present test. */
export function project(files?: Record<string, Content>): App {
  return new App(files);
}
