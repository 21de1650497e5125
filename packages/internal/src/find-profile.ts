import { CoveyError, type Profile } from "@covey/contracts";
import { looseName } from "./names.js";

const MAX_LISTED = 60;

/** An exact name or alias wins; else the one that matches loosely, with or without its plugin's name. */
export function findProfile(profiles: readonly Profile[], wanted: string): Profile {
  const loose = looseName(wanted);
  const namesOf = (profile: Profile): string[] => [profile.name, ...profile.aliases];
  const tests: ((profile: Profile) => boolean)[] = [
    (profile) => namesOf(profile).includes(wanted),
    (profile) => namesOf(profile).some((name) => looseName(name) === loose),
    (profile) => profile.source === "plugin" && looseName(profile.name).endsWith(`:${loose}`),
  ];
  for (const test of tests) {
    const matches = profiles.filter(test);
    const enabled = matches.filter((profile) => profile.enabled);
    const [only] = enabled;
    if (only && enabled.length === 1) return only;
    if (only) throw noProfile(`"${wanted}" matches several agent types. Use one of: ${list(enabled)}.`);
    if (matches.length > 0) throw noProfile(`The agent type "${wanted}" is disabled. ${available(profiles, loose)}`);
  }
  throw noProfile(`There is no agent type "${wanted}". ${available(profiles, loose)}`);
}

function available(profiles: readonly Profile[], loose: string): string {
  const rank = (profile: Profile): number =>
    loose && looseName(profile.name).includes(loose) ? 0 : profile.source === "plugin" ? 2 : 1;
  return `These exist: ${list(profiles.filter(({ enabled }) => enabled).sort((a, b) => rank(a) - rank(b)))}.`;
}

function list(profiles: readonly Profile[]): string {
  const names = profiles.slice(0, MAX_LISTED).map(({ name }) => name);
  const more = profiles.length - names.length;
  return (names.join(", ") || "none") + (more > 0 ? `, and ${more} more` : "");
}

function noProfile(message: string): CoveyError {
  return new CoveyError(message, { code: "profile" });
}
