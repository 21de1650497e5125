// Chooses among the modes and options that a program's session offers.
import type { SetSessionConfigOptionRequest, SetSessionModeRequest } from "@agentclientprotocol/sdk";
import type { SessionOffer } from "./messages.js";

/** What programs call the mode in which they ask before they act. */
export const ASKING_MODES = ["default", "ask", "approve", "manual", "untrusted", "read-only"];

type Choice =
  | ["session/set_mode", Omit<SetSessionModeRequest, "sessionId">]
  | ["session/set_config_option", Omit<SetSessionConfigOptionRequest, "sessionId">];

/** The request that sets the first of `wanted` that is on offer. */
export function choose(offer: SessionOffer, category: string, wanted: readonly string[]): Choice | undefined {
  const modes = category === "mode" ? (offer.modes?.availableModes ?? []) : [];
  const modeId = wanted.find((each) => modes.some(({ id }) => id === each));
  if (modeId) return ["session/set_mode", { modeId }];
  const option = offer.configOptions?.find((each) => each.category === category);
  const values = option?.options?.flatMap((each) => each.options ?? [each]).map(({ value }) => value) ?? [];
  const value = wanted.find((each) => values.includes(each));
  return option && value ? ["session/set_config_option", { configId: option.id, value }] : undefined;
}
