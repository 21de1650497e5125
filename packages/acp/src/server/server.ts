import { Readable, Writable } from "node:stream";
import {
  type AgentCapabilities,
  type AuthMethod,
  agent,
  type ClientCapabilities,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
} from "@agentclientprotocol/sdk";
import { type Covey, codeOf, messageOf } from "@covey/contracts";
import { onAbort } from "@covey/internal";
import { Peer } from "./peer.js";
import { Sessions, type SessionsOptions } from "./sessions.js";

export interface AcpOptions extends SessionsOptions {
  input: Readable;
  output: Writable;
  /** Ends the connection. */
  signal?: AbortSignal;
  /** The command's name and version, for the client to show. */
  name?: string;
  version?: string;
  /** Arguments that, added to those of this process, ask for a key in a terminal. */
  loginArgs?: readonly string[];
}

const CAPABILITIES: AgentCapabilities = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  mcpCapabilities: { http: true, sse: true },
  sessionCapabilities: { list: {}, resume: {}, close: {}, delete: {}, additionalDirectories: {} },
};

/** Serves one client until it goes, and closes its sessions. What was unfinished goes on when they are loaded again. */
export async function serveAcp(covey: Covey, options: AcpOptions): Promise<void> {
  const { input, output, signal, name = "covey", version = "0.0.0" } = options;
  let open: Sessions | undefined;
  /** The SDK would hide any other error's message behind "Internal error". */
  const handle =
    <Context, Result>(handler: (sessions: Sessions, context: Context) => Promise<Result>) =>
    async (context: Context): Promise<Result> => {
      if (!open) throw RequestError.invalidRequest(undefined, "send initialize first");
      return handler(open, context).catch((error) => Promise.reject(requestErrorOf(error)));
    };

  const app = agent({ name })
    .onRequest("initialize", ({ params, client }) => {
      open ??= new Sessions(covey, new Peer(client, params.clientCapabilities, connection.signal), options);
      return {
        protocolVersion: PROTOCOL_VERSION,
        agentInfo: { name, version },
        agentCapabilities: CAPABILITIES,
        authMethods: authMethods(params.clientCapabilities, options),
      };
    })
    .onRequest(
      "session/new",
      handle(async (sessions, { params }) => {
        const { id, setUp } = await sessions.create(params);
        return { sessionId: id, ...setUp };
      }),
    )
    .onRequest(
      "session/load",
      handle(async (sessions, { params }) => (await sessions.load(params, { quietly: false })).setUp),
    )
    .onRequest(
      "session/resume",
      handle(async (sessions, { params }) => (await sessions.load(params, { quietly: true })).setUp),
    )
    .onRequest(
      "session/list",
      handle((sessions, { params }) => sessions.list(params)),
    )
    .onRequest(
      "session/close",
      handle((sessions, { params }) => sessions.close(params.sessionId)),
    )
    .onRequest(
      "session/delete",
      handle((sessions, { params }) => sessions.remove(params.sessionId)),
    )
    .onRequest(
      "session/set_mode",
      handle(async (sessions, { params }) => sessions.get(params.sessionId).setOption("mode", params.modeId)),
    )
    .onRequest(
      "session/set_config_option",
      handle(async (sessions, { params }) => {
        const session = sessions.get(params.sessionId);
        await session.setOption(params.configId, params.value);
        return { configOptions: session.setUp.configOptions };
      }),
    )
    .onRequest(
      "session/prompt",
      handle(async (sessions, { params, signal: withdrawn }) => ({
        stopReason: await sessions.get(params.sessionId).prompt(params.prompt, withdrawn),
      })),
    )
    .onNotification("session/cancel", ({ params }) => open?.cancel(params.sessionId));

  const connection = app.connect(
    ndJsonStream(Writable.toWeb(output), Readable.toWeb(input) as ReadableStream<Uint8Array>),
  );
  const cancel = signal && onAbort(signal, () => connection.close());
  await connection.closed;
  cancel?.();
  await open?.closeAll();
}

function authMethods(capabilities: ClientCapabilities | undefined, { loginArgs }: AcpOptions): AuthMethod[] {
  if (!loginArgs || !capabilities?.auth?.terminal) return [];
  return [{ type: "terminal", id: "login", name: "Store a model provider's key", args: [...loginArgs] }];
}

function requestErrorOf(error: unknown): RequestError {
  if (error instanceof RequestError) return error;
  const code = codeOf(error);
  return new RequestError(code === "usage" ? -32602 : code === "auth" ? -32000 : -32603, messageOf(error), { code });
}
