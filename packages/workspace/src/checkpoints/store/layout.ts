// The files in a session's folder of checkpoints, beside `objects/`.

export { CHECKPOINTS_LOG as LOG } from "@covey/internal";
/** An undo or a redo that has begun. */
export const PENDING = "pending.json";
/** What a session needs only while it is open, and after a kill. */
export const LIVE = {
  folder: "live",
  owner: "live/owner",
  copies: "live/copies",
  state: "live/state.jsonl",
  died: "live/died",
};
