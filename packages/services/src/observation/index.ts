export { readOverview, type SessionOverview } from "./overview.js";
export { sessionPage } from "./page/page.js";
export { sessionToResume, storedStatus, unfinishedAgents } from "./resume.js";
export { findSession, removeSession } from "./sessions.js";
export type { Span } from "./spans.js";
export { type TranscriptItem, transcriptOf } from "./transcript.js";
export { treeRows } from "./tree.js";
