export { answerStart, standingOf, type Verdict, verdictOf, wholeAnswer } from "./answers.js";
export { asPrinted, type CallBody, type CallContext, type CallView, callView } from "./call-view.js";
export type { ChildRow } from "./child-tree.js";
export type { LiveItem, Tone } from "./items.js";
export type { LiveTranscript } from "./live-transcript.js";
export {
  type PermissionChoice,
  type PermissionView,
  permissionChoices,
  permissionView,
  prefixOf,
  prefixRule,
} from "./permission-view.js";
export { SessionView, SessionWatch } from "./session-view.js";
