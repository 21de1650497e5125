import { type Covey, CoveyError, messageOf, type Profile } from "@covey/contracts";
import {
  applySnapshot,
  findMemory,
  findProfile,
  type Memory,
  memoryNotes,
  readMemoryIndex,
  type SnapshotStatus,
  type SyncedNote,
  snapshotStatus,
} from "@covey/core";

type Place = Pick<Covey, "configuration" | "ports">;

export interface MemoryReport {
  agent: string;
  scope: Memory["scope"];
  folder?: string;
  /** Its files, by their paths from `folder`. */
  notes: string[];
  /** As much of `MEMORY.md` as joins the prompt. */
  index?: { text: string; isCut: boolean };
  snapshot?: SnapshotStatus;
  /** Why the rest could not be read. */
  error?: string;
}

/** The memory of the named profile, or of every profile that has one. Nothing is written. */
export function readMemories(place: Place, name?: string): Promise<MemoryReport[]> {
  const profiles = name === undefined ? place.configuration.profiles : [profileWithMemory(place, name)];
  return Promise.all(profiles.flatMap((profile) => (profile.memory ? report(place, profile, profile.memory) : [])));
}

/** Merges the team's snapshot into a profile's memory, and says what changed. Undefined if none is newer. */
export async function syncMemory(place: Place, name: string): Promise<SyncedNote[] | undefined> {
  const { configuration, ports } = place;
  const memory = await findMemory(profileWithMemory(place, name), configuration, ports.files);
  const snapshot = memory && (await snapshotStatus(memory, ports.files));
  if (!memory || !snapshot?.isNewer) return undefined;
  if (!configuration.trusted)
    throw new CoveyError(
      "A snapshot goes into agents' prompts, so it needs trust. Run `covey trust`, or pass --trust.",
    );
  return applySnapshot(memory, snapshot.updatedAt, ports.files);
}

function profileWithMemory({ configuration }: Place, name: string): Profile {
  const profile = findProfile(configuration.profiles, name);
  if (profile.memory) return profile;
  const hint = configuration.awaitingTrust.length > 0 ? " A project's `memory: user` also needs `covey trust`." : "";
  throw new CoveyError(
    `${profile.name} has no memory. Give its profile \`memory: user\`, \`project\` or \`local\`.${hint}`,
  );
}

async function report(
  { configuration, ports: { files } }: Place,
  profile: Profile,
  scope: Memory["scope"],
): Promise<MemoryReport> {
  const found: MemoryReport = { agent: profile.name, scope, notes: [] };
  try {
    const memory = await findMemory(profile, configuration, files);
    if (!memory) return found;
    found.folder = memory.folder;
    found.notes = await memoryNotes(memory.folder, files);
    found.index = await readMemoryIndex(memory, files);
    found.snapshot = await snapshotStatus(memory, files);
  } catch (error) {
    found.error = messageOf(error);
  }
  return found;
}
