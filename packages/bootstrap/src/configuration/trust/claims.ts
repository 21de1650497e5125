import { createHash } from "node:crypto";
import type { HookBinding } from "@covey/contracts";

/** Something that a project asks for, and gets only with trust. */
export interface Claim {
  /** The file or folder that asks. */
  path: string;
  /** For the person who decides. */
  summary: string;
  /** Changes whenever what is asked for does. */
  digest: string;
  /** It only allows more, so a session is no less safe without it. */
  onlyGrants?: boolean;
}

/** What a project holds, with and without the parts that need trust. */
export interface Guarded<Value> {
  claims: Claim[];
  trusted: Value;
  untrusted: Value;
  /** What version 0.1 claimed here, and what its trust gives. Absent if that is all of it. */
  firstRelease?: { claims: Claim[]; trusted: Value };
}

/** For a kind of file that version 0.1 did not read. It waits by itself, and takes no stored trust from the rest. */
export function newlyRead<Value>(guarded: Guarded<Value>): Guarded<Value> {
  return { ...guarded, firstRelease: { claims: [], trusted: guarded.untrusted } };
}

export function claim(path: string, summary: string, detail?: unknown): Claim {
  return { path, summary, digest: sha256(JSON.stringify([path, summary, detail], sortKeys)) };
}

export function grantClaim(path: string, summary: string, detail?: unknown): Claim {
  return { ...claim(path, summary, detail), onlyGrants: true };
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

function sortKeys(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function hookClaim(hook: HookBinding): Claim {
  const matcher = hook.matcher ? ` (${hook.matcher})` : "";
  const type = hook.type ? ` ${hook.type}` : "";
  const sends = hook.allowedEnvVars ? ` (sends ${hook.allowedEnvVars.join(", ")})` : "";
  return claim(
    hook.source,
    `${hook.event}${matcher}${type} hook${sends}: ${[hook.command, ...(hook.args ?? [])].join(" ")}`,
    hook,
  );
}

export function allowClaim(path: string, rule: string): Claim {
  return grantClaim(path, `allow rule: ${rule}`);
}
