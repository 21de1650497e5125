import type { Configuration } from "./configuration.js";
import type { Prompt } from "./model.js";
import type { Ports } from "./ports/ports.js";
import type { Session, SessionOptions } from "./session.js";

/** One assembled runtime. Two of them share nothing. */
export interface Covey {
  readonly configuration: Configuration;
  readonly ports: Ports;
  openSession(options?: SessionOptions): Promise<Session>;
  /** Each provider, with the reason if it cannot be used. */
  providers(): { name: string; defaultModel?: string; unavailable?: string }[];
  /** Throws, saying why, if a profile could not name this model. */
  checkModel(text: string): void;
  /** The prompt that a child of this profile would be sent. Nothing is stored, and no model is called. */
  previewPrompt(profile: string): Promise<Prompt>;
  /** Reads settings, profiles and skills again. Open sessions use them for agents made from now on. */
  reload(): Promise<void>;
  /** Closes its sessions and ports. */
  close(): Promise<void>;
}
