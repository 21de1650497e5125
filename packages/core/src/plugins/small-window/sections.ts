// Takes a system prompt apart. The shapes here are those of prompts/system-prompt.ts, and of stored sessions.

interface Sections {
  /** The first line, the profile's text, plugins' sections and the notes on how to work. */
  role: string;
  memory?: { folder: string; index: string };
  environment: string;
  gitStatus: string;
  instructions: { path: string; text: string }[];
  date: string;
  /** The lines that list them. */
  skills: string[];
  /** Skills that the profile preloads, and whatever else follows. */
  rest: string;
}

const LAYOUT =
  /^(.*?)\n\n# Environment\n(Working folder: [^\n]*\nPlatform: \w+)\n?(.*?)\n\n(Today's date is \d{4}-\d\d-\d\d\.)(.*)$/s;
const MEMORY =
  /\n\n# Memory\nYou have a memory [^\n]*? in the folder ([^\n]*?)\. You may use .*?\n## MEMORY\.md\n(.*)$/s;
const WORKING_NOTES = /\n\n# Working notes(?:\n- .*)+$/;
const SKILLS = /^\n\n# Skills\n.*?(?=\n\n|$)/s;

/** Text of another shape is all `role`. */
export function sectionsOf(system: string): Sections {
  const [, start = system, environment = "", project = "", date = "", end = ""] = LAYOUT.exec(system) ?? [];
  const notes = WORKING_NOTES.exec(start)?.[0] ?? "";
  const own = start.slice(0, start.length - notes.length);
  const memory = MEMORY.exec(own);
  const [gitStatus = "", ...files] = project.split(/\n\n?# Instructions from /);
  const skills = SKILLS.exec(end)?.[0] ?? "";
  return {
    role: own.slice(0, memory?.index) + notes,
    memory: memory ? { folder: memory[1] ?? "", index: memory[2] ?? "" } : undefined,
    environment,
    gitStatus,
    instructions: files.map((file) => {
      const [path = "", ...lines] = file.split("\n");
      return { path, text: lines.join("\n") };
    }),
    date,
    skills: skills.match(/^- .*/gm) ?? [],
    rest: end.slice(skills.length),
  };
}
