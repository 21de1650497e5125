export type { ChildRow } from "./child-tree.js";
export type { LiveItem, Tone } from "./items.js";
export type { LiveTranscript } from "./live-transcript.js";
export { SessionView, SessionWatch } from "./session-view.js";
