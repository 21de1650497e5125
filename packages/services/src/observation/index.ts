export { readOverview, type SessionOverview } from "./overview.js";
export { findSession, removeSession } from "./sessions.js";
export type { Span } from "./spans.js";
export { type TranscriptItem, transcriptOf } from "./transcript.js";
