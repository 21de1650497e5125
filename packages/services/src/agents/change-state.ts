import { withLock } from "../files/lock.js";
import { writeJson } from "../files/write-file.js";
import { agentStatePath, readAgentStateFile } from "./agent-state.js";

interface StateDraft {
  disabled: Set<string>;
  models: Map<string, string>;
}

/** Reads, changes and writes under a lock. A damaged file throws, and so is never written over. */
export function changeAgentState(coveyHome: string, change: (draft: StateDraft) => void): Promise<void> {
  const path = agentStatePath(coveyHome);
  return withLock(path, async () => {
    const { state, file } = await readAgentStateFile(coveyHome);
    const draft = { disabled: new Set(state.disabled), models: new Map(state.models) };
    change(draft);
    writeJson(path, { ...file, disabled: [...draft.disabled].sort(), models: Object.fromEntries(draft.models) });
  });
}

/** `name` is the profile's full name. The choice holds for that name in every project. */
export function setAgentEnabled(name: string, enabled: boolean, coveyHome: string): Promise<void> {
  return changeAgentState(coveyHome, ({ disabled }) => void (enabled ? disabled.delete(name) : disabled.add(name)));
}
