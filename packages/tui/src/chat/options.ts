import type { Covey, SessionOptions } from "@covey/contracts";

export interface ChatOptions {
  covey: Covey;
  /** The command's name. */
  name: string;
  /** For the first session. Later ones, from `/resume` and `/clear`, keep all but its id. */
  session: SessionOptions;
  /** Sent at once. */
  task?: string;
  /** Shown at the top of the conversation. */
  notices?: readonly string[];
}
