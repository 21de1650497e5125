import { INDEX, type Memory } from "./folder.js";
import { MAX_INDEX_LINES, type MemoryIndex } from "./read-index.js";

const SCOPES = {
  user: "It follows the user to every project, so keep what you save general.",
  project: "It belongs to this project and is shared with the team through version control, so save nothing private.",
  local: "It belongs to this project on this machine, and stays out of version control.",
};

export function memorySection({ scope, folder }: Memory, { text, isCut }: MemoryIndex): string {
  const cutNote = `\n[${INDEX} is cut here. Read it for the rest, and make it shorter.]`;
  return `# Memory
You have a memory that lasts from one session to the next, in the folder ${folder}. You may use Read, Write and Edit there without asking; Write makes the folder. ${SCOPES[scope]}

Save what would help you on a later task and cannot be found in the code or its history. Give each memory a Markdown file of its own, with frontmatter for \`name\`, \`description\` and \`type\`:
- user: who the user is and how they like to work
- feedback: a correction or a confirmed approach, with the reason for it
- project: goals, decisions and deadlines, with full dates
- reference: where to find something outside the project

Then add one line for it to ${INDEX}, as \`- [Title](file.md): when it matters\`. That file is only an index, and you are shown its first ${MAX_INDEX_LINES} lines. Other agents may be editing it too, so read it just before you change it. Correct or drop what has turned out wrong, and never save a secret. A memory may be out of date: check it before you act on it.

## ${INDEX}
${text || "It is empty so far."}${isCut ? cutNote : ""}`;
}
