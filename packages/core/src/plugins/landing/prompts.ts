import { someOf } from "@covey/internal";

export const LAND_DESCRIPTION =
  "Merges the changes of children that worked in worktrees into your files, in order. Each lands whole or not at " +
  "all, and nothing is staged or committed. `check` runs on the merged result first. A conflict or a failure goes " +
  "back to that child to mend, and this waits for it.";

const MAX_LISTED = 20;

export function listed(paths: readonly string[]): string {
  return someOf(paths, MAX_LISTED);
}

const UPDATED =
  "Your worktree has been brought up to date: it now has the files as they are where your work is to land, with your " +
  "changes merged in. Read a file again before you edit it.";
const ENDING = "Do not reset, merge or rebase. When the files are right, say so and end: they will be landed for you.";
const MARKERS =
  "Between <<<<<<< and ======= is your side, and from there to >>>>>>> is the other. Keep what both meant, and remove the markers.";
const UNMARKED =
  "such as a binary file, or one that one side deleted or moved. Edit or delete each, or `touch` it to keep it as it now is";

export function conflictMessage({ marked, unmarked }: { marked: string[]; unmarked: string[] }): string {
  return [
    "Your changes could not land, since they conflict with other changes.",
    UPDATED,
    ...(marked.length > 0 ? [`These files have conflict markers: ${marked.join(", ")}\n${MARKERS}`] : []),
    ...(unmarked.length > 0
      ? [`These have a conflict that markers cannot show, ${UNMARKED}: ${unmarked.join(", ")}`]
      : []),
    ENDING,
  ].join("\n\n");
}

export function unresolvedMessage(paths: readonly string[]): string {
  return [
    `Your changes cannot land while these files have unresolved conflicts: ${paths.join(", ")}`,
    `${MARKERS} A file without markers has a conflict that they cannot show, ${UNMARKED}.`,
    ENDING,
  ].join("\n\n");
}

export function failedCheckMessage(command: string, output: string): string {
  return [
    `Your changes could not land, since this check fails once they are merged, and passes without them: ${command}`,
    `The end of its output:\n${output}`,
    UPDATED,
    `Mend the cause, and keep both your task and the other changes working. ${ENDING}`,
  ].join("\n\n");
}

export const UNCHECKED =
  "The children's checks ran on each change alone, and none ran on the merged result. Run the tests now, and next time give the landing a check.";
