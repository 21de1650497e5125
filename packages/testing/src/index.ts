export type { Part, ResultView, Turn } from "./script/conversation.js";
export type { RequestLog } from "./script/player.js";
export { agentIdIn, attempts, bash, call, delegate, together } from "./script/replies.js";
export type { Reply, Script, ScriptedCall, ScriptedRequest, Step } from "./script/script.js";
export type { ProviderServer, ProviderServerOptions, ServerRequest } from "./server/provider-server.js";
export { startProviderServer } from "./server/provider-server.js";
