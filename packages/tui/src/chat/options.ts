import type { Covey, OpenSessionOptions } from "@covey/contracts";
import type { AttachedSession } from "@covey/services";

export interface ChatOptions {
  covey: Covey;
  /** The command's name. */
  name: string;
  /** For the first session. Later ones, from `/resume` and `/clear`, add these to what they were started with. */
  session: OpenSessionOptions;
  /** Another process's session, to show in place of opening one. Leaving it does not end it. */
  attached?: AttachedSession;
  /** Whether the caller can give the terminal back and keep the session open, as `/detach` asks. */
  canDetach?: boolean;
  /** Sent at once. */
  task?: string;
  /** Shown at the top of the conversation. */
  notices?: readonly string[];
}
