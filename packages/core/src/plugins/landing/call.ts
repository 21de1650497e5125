import { randomUUID } from "node:crypto";
import type { Host, LandingRequest } from "@covey/contracts";

/** A request with its defaults filled in. */
export type Call = LandingRequest & Required<Pick<LandingRequest, "agent" | "key" | "callId" | "signal" | "wait">>;

export function callOf(host: Host, request: LandingRequest): Call {
  const { agent = host.root, key = randomUUID(), signal = new AbortController().signal } = request;
  return {
    ...request,
    agent,
    key,
    signal,
    children: [...new Set(request.children)],
    check: request.check?.trim() || host.configuration.settings.worktrees?.check,
    callId: request.callId ?? `call_${key}`,
    wait: request.wait ?? ((promise) => promise),
  };
}
