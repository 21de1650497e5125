// The sessions that one client has open, each in its own folder.
import { realpath, stat } from "node:fs/promises";
import { isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  type ListSessionsRequest,
  type ListSessionsResponse,
  type McpServer,
  RequestError,
  type ResumeSessionRequest,
} from "@agentclientprotocol/sdk";
import { type Covey, codeOf, type McpServerInput, type OpenSessionOptions, type Session } from "@covey/contracts";
import { formatDiagnostic } from "@covey/internal";
import { knownModels, removeSession, sessionClient } from "@covey/services";
import type { Peer } from "./peer.js";
import { AcpSession } from "./session.js";
import { UnusedSessions } from "./unused-sessions.js";

const PAGE = 50;

type Place = Omit<ResumeSessionRequest, "sessionId">;

export interface SessionsOptions {
  /** For new sessions. A loaded one keeps its own model, mode and limits. */
  session?: Pick<OpenSessionOptions, "model" | "permissionMode" | "agent" | "maxTurns" | "coordinator">;
  /** Trusts the project of every folder that the client opens. */
  trust?: boolean;
  /** What to tell the person about a folder's set-up as its session opens. */
  warnings?(session: Pick<Session, "configuration">): string[];
}

export class Sessions {
  readonly #covey: Covey;
  readonly #peer: Peer;
  readonly #options: SessionsOptions;
  readonly #unused: UnusedSessions;
  readonly #open = new Map<string, AcpSession>();
  /** By session, the last request that opens or closes it. They take turns, so two loads do not fight for its lease. */
  readonly #changing = new Map<string, Promise<unknown>>();

  constructor(covey: Covey, peer: Peer, options: SessionsOptions) {
    this.#covey = covey;
    this.#peer = peer;
    this.#options = options;
    this.#unused = new UnusedSessions(covey.configuration.paths.coveyHome);
  }

  get(id: string): AcpSession {
    const session = this.#open.get(id);
    if (session) return session;
    if (this.#childOf(id)) throw RequestError.invalidParams(undefined, "a sub-agent can only be watched and cancelled");
    throw notFound(`No session ${id} is open. Load it first.`, id);
  }

  /** A notification gets no answer, so one for a session that is not open does nothing. */
  async cancel(id: string): Promise<void> {
    const child = this.#childOf(id);
    await (this.#open.get(id)?.cancel() ?? child?.session.cancelChild(child.agentId));
  }

  #childOf(id: string): { session: AcpSession; agentId: string } | undefined {
    const slash = id.lastIndexOf("/");
    const session = slash > 0 && this.#open.get(id.slice(0, slash));
    return session ? { session, agentId: id.slice(slash + 1) } : undefined;
  }

  async create(place: Place): Promise<AcpSession> {
    return this.#greeted(await this.#openAt(place, this.#options.session));
  }

  load(request: ResumeSessionRequest, options: { quietly: boolean }): Promise<AcpSession> {
    const { sessionId } = request;
    return this.#inTurn(sessionId, async () => {
      const stored = await this.#covey.ports.store.find(sessionId);
      const unused = stored ? undefined : await this.#unused.find(sessionId);
      const { cwd } = stored ?? unused ?? {};
      if (!cwd) throw notFound(`There is no session ${sessionId}.`, sessionId);
      const [own, given] = await Promise.all([realFolder(cwd), folderOf(request.cwd, "cwd")]);
      if (own && own !== given)
        throw RequestError.invalidParams(undefined, `this session works in ${own}, not in ${given}`);
      const known = this.#open.get(sessionId);
      if (known && !isDeepStrictEqual(known.addDirs, await addDirsOf(request)))
        throw RequestError.invalidParams(undefined, "close this session before you change its additionalDirectories");
      const how = unused ? { ...this.#options.session, ...unused, id: sessionId } : { resume: sessionId };
      const opened = known ? { session: known, warnings: [] } : await this.#openAt(request, how);
      if (unused) await this.#unused.remove(sessionId);
      await opened.session.replay(options);
      return this.#greeted(opened);
    });
  }

  async list({ cwd, cursor }: ListSessionsRequest): Promise<ListSessionsResponse> {
    if (cursor && !/^\d{1,9}$/.test(cursor))
      throw RequestError.invalidParams(undefined, `"${cursor}" is no cursor of this list`);
    const start = Number(cursor ?? 0);
    const folder = cwd ? ((await realFolder(cwd)) ?? cwd) : undefined;
    const found = await this.#covey.ports.store.list({ cwd: folder, limit: start + PAGE + 1 });
    const sessions = found.slice(start, start + PAGE).map((session) => ({
      sessionId: session.id,
      // A client compares this with the path that it knows, which may lead through a symlink.
      cwd: cwd ?? session.cwd,
      title: session.title || null,
      updatedAt: new Date(session.updatedAt).toISOString(),
    }));
    return { sessions, ...(found.length > start + PAGE && { nextCursor: String(start + PAGE) }) };
  }

  close(id: string): Promise<void> {
    return this.#inTurn(id, () => this.#close(this.get(id)));
  }

  remove(id: string): Promise<void> {
    return this.#inTurn(id, async () => {
      const { ports, configuration } = this.#covey;
      const open = this.#open.get(id);
      if (open) await this.#close(open);
      await this.#unused.remove(id);
      if (await ports.store.find(id)) await removeSession(ports.store, configuration.paths.coveyHome, id);
    });
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.#open.values()].map((session) => this.#close(session)));
  }

  async #close(session: AcpSession): Promise<void> {
    this.#open.delete(session.id);
    const state = await session.close();
    if (!(await this.#covey.ports.store.find(session.id))) await this.#unused.add(state);
  }

  async #openAt(place: Place, options: OpenSessionOptions = {}): Promise<{ session: AcpSession; warnings: string[] }> {
    if (place.systemPrompt)
      throw RequestError.invalidParams(undefined, "systemPrompt is not supported. Start Covey with --agent");
    const covey = this.#covey;
    const cwd = await folderOf(place.cwd, "cwd");
    const addDirs = await addDirsOf(place);
    // The process lives as long as the editor, so keys, trust and settings may have changed.
    // The sessions that are open keep their project's hooks, while this one is told what waits for trust.
    await covey.reload({ keepTrusted: true }).catch((error) => {
      if (codeOf(error) !== "untrusted") throw error;
    });
    let early: string[] | undefined = [];
    const opened = await covey.openSession({
      ...options,
      cwd,
      addDirs,
      trust: this.#options.trust,
      mcpServers: Object.fromEntries((place.mcpServers ?? []).map((server) => [server.name, serverOf(server)])),
      interactive: true,
      waitForLimits: true,
      onEvent(event) {
        if (event.type === "diagnostic" && event.diagnostic.severity !== "info")
          early?.push(formatDiagnostic(event.diagnostic));
      },
    });
    const warnings = [...(this.#options.warnings?.(opened) ?? []), ...early];
    early = undefined;
    const session = new AcpSession(sessionClient(covey, opened), this.#peer, {
      addDirs,
      models: () => knownModels({ configuration: opened.configuration, providers: () => covey.providers() }),
      title: async () => (await covey.ports.store.find(opened.id))?.title,
      reload: () => covey.reload({ keepTrusted: true }),
    });
    this.#open.set(session.id, session);
    // Another terminal can stop it.
    opened.on(
      ({ type }) => type === "closed" && this.#open.get(session.id) === session && this.#open.delete(session.id),
    );
    return { session, warnings };
  }

  /** The greeting follows the response, which the caller is about to send. */
  #greeted({ session, warnings }: { session: AcpSession; warnings: string[] }): AcpSession {
    setImmediate(() => session.greet(warnings).catch(() => {}));
    return session;
  }

  #inTurn<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#changing.get(id) ?? Promise.resolve()).then(work);
    const settled: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.#changing.get(id) === settled && this.#changing.delete(id));
    this.#changing.set(id, settled);
    return result;
  }
}

function notFound(message: string, id: string): RequestError {
  const { code, data } = RequestError.sessionNotFound(id);
  return new RequestError(code, message, data);
}

async function realFolder(path: string): Promise<string | undefined> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ? realpath(path) : undefined;
}

function addDirsOf({ additionalDirectories }: Place): Promise<string[]> {
  return Promise.all((additionalDirectories ?? []).map((path) => folderOf(path, "each of additionalDirectories")));
}

async function folderOf(path: string, field: string): Promise<string> {
  const real = isAbsolute(path) && (await realFolder(path));
  if (real) return real;
  throw RequestError.invalidParams(
    undefined,
    `${field} must be the absolute path of a folder that exists, and "${path}" is not`,
  );
}

function serverOf(server: McpServer): McpServerInput {
  const record = (pairs: readonly { name: string; value: string }[]): Record<string, string> =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  if ("command" in server) return { command: server.command, args: server.args, env: record(server.env) };
  return { type: server.type, url: server.url, headers: record(server.headers) };
}
