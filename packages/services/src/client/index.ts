export { readInput, type TypedInput } from "./input.js";
export { type SessionConnection, serveSession } from "./serve.js";
export { sessionClient } from "./session-client.js";
export { knownModels } from "./slash-commands.js";
export { type AttachedSession, attachToSession } from "./socket/attach.js";
export { listenForClients, type SessionSocket } from "./socket/listen.js";
export { type WatchedSession, watchSession } from "./watch.js";
