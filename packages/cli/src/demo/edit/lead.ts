// The root's rules: give each item of TODO.md to an isolated child, land those whose receipts are good, and run the tests.
import { type Call, type Exchange, type Move, textRead } from "../exchanges.js";

/** How the report ends when the whole round trip has worked. */
export const ALL_GREEN = "Every item landed, and the tests pass.";

const STATUS = "git status --short";

export function leadEdits(exchanges: readonly Exchange[]): Move {
  const of = (tool: string): Exchange[] => exchanges.filter(({ name }) => name === tool);
  const [todo, manifest] = of("Read");
  if (!todo || !manifest)
    return ["TODO.md", "package.json"].map((file_path) => ({ name: "Read", input: { file_path } }));

  const check: string = JSON.parse(textRead(manifest)).scripts.test;
  const children = of("Agent");
  if (children.length === 0) return (textRead(todo).match(/(?<=^- ).+/gm) ?? []).map((item) => delegation(item, check));

  const [landing] = of("Land");
  const agents = children.flatMap(
    ({ text }) => (/^check: passed/m.test(receiptIn(text)) && /agentId: (\w+)/.exec(text)?.[1]) || [],
  );
  if (!landing && agents.length > 0) return [{ name: "Land", input: { agents, check } }];

  const [status, tests] = of("Bash");
  if (!status || !tests) return [STATUS, check].map((command) => ({ name: "Bash", input: { command } }));

  const isDone = agents.length === children.length && landing?.isError === false && !/^Left /m.test(landing.text);
  return [
    "Each child worked in a worktree of its own. Covey's receipts:",
    fenced(
      children
        .map(({ input, text }) => `${input.description}\n${(receiptIn(text) || text).replace(/^/gm, "  ")}`)
        .join("\n"),
    ),
    ...(landing ? ["Land merged their changes, and checked the result first:", fenced(landing.text)] : []),
    "The project now, with nothing staged or committed:",
    fenced([status, tests].map(({ input, text }) => `$ ${input.command}\n${text.trimEnd()}`).join("\n")),
    isDone && !tests.isError
      ? ALL_GREEN
      : `${isDone ? "Every item landed" : "Not every item landed"}, and the tests ${tests.isError ? "fail" : "pass"}.`,
  ].join("\n\n");
}

function delegation(item: string, check: string): Call {
  const prompt = `${item}, wherever it is used in src. Change no behaviour.`;
  return { name: "Agent", input: { description: item, prompt, isolation: "worktree", check, writes: ["src/**"] } };
}

function receiptIn(result: string): string {
  return /<receipt>\n(.*?)\n<\/receipt>/s.exec(result)?.[1] ?? "";
}

function fenced(text: string): string {
  return `\`\`\`\n${text.trimEnd()}\n\`\`\``;
}
