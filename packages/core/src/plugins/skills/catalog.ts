import { type Ceiling, CoveyError, type Skill } from "@covey/contracts";
import { looseName, withinTypos } from "@covey/internal";

/** The skills within an agent's ceiling. */
export function skillsWithin(skills: readonly Skill[], ceiling: Ceiling, depth: number): Skill[] {
  return skills.filter(
    (skill) => !(skill.rootOnly && depth > 0) && (!ceiling.skills || isAmong(skill, ceiling.skills)),
  );
}

export function isAmong(skill: Skill, names: readonly string[]): boolean {
  return namesOf(skill).some((name) => names.includes(name));
}

export function forModel(skill: Skill): boolean {
  return skill.modelInvocable !== false;
}

function namesOf({ name, aliases }: Skill): string[] {
  return [name, ...aliases];
}

/** The skill that a name means: exactly, or else in just one other spelling. */
export function findSkill(skills: readonly Skill[], name: string): Skill | undefined {
  const exact = skills.find((skill) => namesOf(skill).includes(name));
  const loose = exact ? [exact] : skills.filter((skill) => namesOf(skill).map(looseName).includes(looseName(name)));
  return loose.length === 1 ? loose[0] : undefined;
}

/** Skills whose name, with or without its plugin's, is a slip of the finger from this one. */
export function nearSkills(skills: readonly Skill[], name: string): Skill[] {
  const wanted = looseName(name);
  const isNear = (known: string): boolean => withinTypos(wanted, looseName(known), wanted.length > 4 ? 1 : 0);
  return skills.filter((skill) => [...namesOf(skill), skill.name.slice(skill.name.lastIndexOf(":") + 1)].some(isNear));
}

export function noSuchSkill(skills: readonly Skill[], name: string): CoveyError {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  const related = skills.filter((skill) => words.some((word) => skill.name.toLowerCase().includes(word)));
  const close = [...new Set([...nearSkills(skills, name), ...related])];
  const shown = (close.length > 0 ? close : skills).slice(0, 30).map((skill) => skill.name);
  const hint =
    shown.length === 0
      ? "You have no skills."
      : `${close.length > 0 ? "Close to it" : "Among yours"}: ${shown.join(", ")}.`;
  return new CoveyError(`You have no skill named ${JSON.stringify(name)}. ${hint}`);
}
