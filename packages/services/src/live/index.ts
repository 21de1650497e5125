export type { ChildRow } from "./child-tree.js";
export { formatCall, formatCost, formatDuration, formatTokens, plural } from "./format.js";
export type { LiveItem, Tone } from "./items.js";
export type { LiveTranscript } from "./live-transcript.js";
export { SessionWatch } from "./session-watch.js";
