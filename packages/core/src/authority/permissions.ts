import {
  type Agent,
  type AppContext,
  type Host,
  messageOf,
  type PermissionMode,
  type Permissions,
} from "@covey/contracts";
import { diagnose } from "@covey/internal";
import { assessorOf } from "./assessor.js";
import { ruleCovers } from "./condition.js";
import { explainPermission } from "./explain.js";
import { latitudeOf } from "./judgement/authority.js";
import { adviceFor } from "./needs-approval.js";
import { isOfferable } from "./offer.js";
import { approveForRun, approveForSession, standingOf } from "./standing.js";

/** Rules that a session has saved for always. They are in its configuration only once that is read again. */
const SAVED = new WeakMap<Host, string[]>();

export function savedRules(host: Host): readonly string[] {
  return SAVED.get(host) ?? [];
}

/** `saveAllowRules` keeps the rules that the person has approved for always. */
export function createPermissions(
  host: Host,
  saveAllowRules: (rules: string[]) => Promise<void>,
  contextOf: (agent: Agent) => AppContext,
): Permissions {
  return {
    admits: (tool, { spec, depth }) => isOfferable(tool, spec, depth, host.configuration),
    explain: (call) => explainPermission(call, { configuration: host.configuration, ports: host.ports }),
    matches: (rule, call) => ruleCovers(rule, { ...call, host }),
    deniedFiles: ({ ceiling }) => assessorOf(host).deniedFiles(ceiling),
    sandbox: (agent) => assessorOf(host).programSandbox(standingOf(agent, host)),
    async assess(call) {
      const { agent, tool, input } = call;
      const accesses = tool.access?.(input, { agent, host }) ?? [];
      const advice = await adviceFor({ ...call, host, callId: "", context: contextOf(agent) }, accesses);
      const { decision, reason } = await assessorOf(host).assess(standingOf(agent, host), tool, accesses, advice);
      return { decision, reason };
    },
    approveForRun,
    standingMode(agent) {
      const modes: (PermissionMode | undefined)[] = [];
      for (let each = agent; each.parent; each = each.parent) modes.push(each.state.spec.mode);
      return latitudeOf([undefined, ...modes]);
    },
    async remember(rules, scope = "once") {
      if (scope === "once" || rules.length === 0) return;
      await approveForSession(host.root, rules);
      if (scope !== "always") return;
      const saved = (): unknown => SAVED.set(host, [...savedRules(host), ...rules]);
      await saveAllowRules([...rules]).then(saved, (error: unknown) => {
        const message = `The approval holds for this session only, since it could not be saved: ${messageOf(error)}`;
        diagnose(host, "warning", rules.join(", "), message);
      });
    },
  };
}
