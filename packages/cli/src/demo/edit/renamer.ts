// A child's rules. It is hasty: it renames a function only where a parenthesis follows, until a check shows it more.
import { type Call, type Exchange, type Move, textRead } from "../exchanges.js";

const CONFLICT = /^<{7}.*\n[\s\S]*?^={7}\n([\s\S]*?)^>{7}.*\n?/gm;

interface Job {
  /** Finds the files. */
  pattern: string;
  revise(text: string): string;
  done: string;
}

/** `news` is what it has been told since it last answered, and `exchanges` what it has done since. */
export function rename(task: string, news: string, exchanges: readonly Exchange[]): Move {
  const [, from, to] = /Rename (\w+) to (\w+)/.exec(task) ?? [];
  if (!from || !to) return "I can only rename functions.";
  const { pattern, revise, done } = jobOf(from, to, news);

  const fault = exchanges.find(({ isError }) => isError);
  if (fault) return `I could not finish. ${fault.name} said: ${fault.text}`;
  const [search, ...rest] = exchanges;
  if (!search) return [{ name: "Grep", input: { pattern, path: "src", output_mode: "files_with_matches" } }];
  const files = search.text.split("\n").filter((line) => line.endsWith(".js"));
  if (files.length === 0) return "I found nothing to change.";
  if (rest.length === 0) return files.map((file_path) => ({ name: "Read", input: { file_path } }));
  if (rest.some(({ name }) => name === "Edit")) return done;
  return rest.map((read) => edit(read.input.file_path, textRead(read), revise(textRead(read))));
}

function jobOf(from: string, to: string, news: string): Job {
  const replacing = (pattern: string) => (text: string) => text.replace(new RegExp(pattern, "g"), to);
  const word = `\\b${from}\\b`;
  if (news.includes("conflict markers")) {
    const revise = (text: string): string => text.replace(CONFLICT, (_, theirs: string) => replacing(word)(theirs));
    return { pattern: "^<{7}", revise, done: `I kept the other side of the conflict, and renamed ${from} in it.` };
  }
  if (news.includes("<check-output>"))
    return {
      pattern: word,
      revise: replacing(word),
      done: `I had missed a use of ${from}. It is ${to} everywhere now.`,
    };
  return { pattern: `${word}\\(`, revise: replacing(`${word}(?=\\()`), done: `I renamed ${from} to ${to}.` };
}

/** Replaces the lines from the first that differs to the last. */
function edit(file_path: unknown, before: string, after: string): Call {
  const [old, next] = [before.split("\n"), after.split("\n")];
  const start = old.findIndex((line, index) => line !== next[index]);
  const kept = old
    .slice(start)
    .reverse()
    .findIndex((line, index) => line !== next.at(-1 - index));
  const middle = (lines: string[]): string => lines.slice(start, lines.length - kept).join("\n");
  return { name: "Edit", input: { file_path, old_string: middle(old), new_string: middle(next) } };
}
