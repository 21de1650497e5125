export function initPrompt(wishes: string): string {
  return `Write the instructions that a coding agent should read before it works in this repository.

First look: the README, the manifest and its scripts, the CI set-up, the layout of the source and tests, and any instructions for other tools (AGENTS.md, CLAUDE.md, .cursor/rules, .cursorrules, .github/copilot-instructions.md).

If the repository's root has an AGENTS.md or a CLAUDE.md, improve that file, and keep all in it that is still true. Otherwise create AGENTS.md there.

Include only what you have seen to be true, and what an agent could not quickly guess:
- the exact commands to install, build, lint and test, and to run a single test
- how the main parts fit together, where that takes several files to see
- conventions that differ from the language's usual ones, and traps

Leave out general advice and lists of files. Aim for under 60 lines. Change no other file, and end by saying what you wrote and what you could not confirm.${wishes && `\n\nThe user adds: ${wishes}`}`;
}
