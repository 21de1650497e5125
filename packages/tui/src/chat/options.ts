import type { Covey, OpenSessionOptions } from "@covey/contracts";

export interface ChatOptions {
  covey: Covey;
  /** The command's name. */
  name: string;
  /** For the first session. Later ones, from `/resume` and `/clear`, add these to what they were started with. */
  session: OpenSessionOptions;
  /** Sent at once. */
  task?: string;
  /** Shown at the top of the conversation. */
  notices?: readonly string[];
}
