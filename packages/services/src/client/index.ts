export { readInput, type TypedInput } from "./input.js";
export { type SessionConnection, serveSession } from "./serve.js";
export { sessionClient } from "./session-client.js";
export { knownModels } from "./slash-commands.js";
