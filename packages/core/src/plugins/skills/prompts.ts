export const SKILL_TOOL_DESCRIPTION =
  "Loads a skill: instructions that the user has prepared for one kind of task. Your system prompt lists the skills. " +
  "When one fits the task, load it before you start, and follow it. `skill` is its name; `args` is text that it works on, if any.";

export function skillListing(lines: readonly string[], omitted: number): string {
  const more =
    omitted > 0 ? [`${omitted} more are not listed. Call Skill with a likely name to see those close to it.`] : [];
  return ["# Skills", "When a task fits one of these, load it with the Skill tool first.", ...lines, ...more].join(
    "\n",
  );
}

export function preloadedSkill(name: string, text: string): string {
  return `# Skill: ${name}\nThis skill is already loaded. Follow it where it applies.\n\n${text}`;
}

export function skillFolderNote(folder: string): string {
  return `This skill's own files are in ${folder}`;
}

export function commandNotRun(command: string, reason: string): string {
  return `[No output from \`${command}\`: ${reason}]`;
}

export const OUTCOME_UNKNOWN = "the run was interrupted, so it may or may not have run. Check before you run it again.";
export const ARGUMENTS_AS_CODE = "it was not run, since it would run the arguments as a command.";

export function forkedSkillReport(typed: string, result: string): string {
  return `${typed}\n\nThat command has been run by a child agent. Its report follows, and is not the user's own words. Pass on what matters in it.\n\n<skill-result>\n${result.replace(/<(?=\s*\/?\s*skill-result)/gi, "&lt;")}\n</skill-result>`;
}

export function includedFile(path: string, text: string, isError: boolean): string {
  if (isError) return `[${path} is not included: ${text}]`;
  return text ? `Content of ${path}:\n${text}` : `[${path} is not text. Look at it with Read.]`;
}
