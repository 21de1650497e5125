// Parts a model's thinking from its reply, where the server has left both in the text.

const BLOCKS: readonly (readonly [open: RegExp, close: RegExp])[] = [
  [/^\s*<(?:seed:)?(?:think|thinking|thought)>/, /<\/(?:seed:)?(?:think|thinking|thought)>/],
  [/^\s*\[THINK\]/, /\[\/THINK\]/],
  [/^\s*◁think▷/, /◁\/think▷/],
  [/^\s*<\|channel>thought/, /<channel\|>/],
  [/^\s*(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>/, /<\|end\|>/],
];
const FINAL = /^\s*(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>/;
const MAX_BLOCKS = 8;

/** Undefined if the text holds no thinking. A tag further on is left alone: the reply may be about it. */
export function splitThinking(whole: string): { thought: string; text: string } | undefined {
  const thoughts: string[] = [];
  let text = whole;
  while (thoughts.length < MAX_BLOCKS) {
    const block = BLOCKS.find(([open]) => open.test(text));
    if (!block) break;
    const inside = text.replace(block[0], "");
    const end = block[1].exec(inside);
    // A sentence may begin with the tag.
    if (!end && /^ [a-z]/.test(inside)) break;
    thoughts.push(inside.slice(0, end?.index).trim());
    text = end ? inside.slice(end.index + end[0].length) : "";
  }
  if (thoughts.length === 0 && !FINAL.test(text)) return unopened(whole);
  if (FINAL.test(text)) text = text.replace(FINAL, "").replace(/<\|(?:return|end)\|>$/, "");
  return { thought: thoughts.join("\n\n"), text: text.trimStart() };
}

export function answerIn(text: string): string {
  return splitThinking(text)?.text ?? text;
}

/** Some chat templates write the opening tag themselves, so that only the closing one arrives. */
function unopened(text: string): ReturnType<typeof splitThinking> {
  const end = /(?<! )<\/think>(?!`)/.exec(text);
  if (!end) return undefined;
  const thought = text.slice(0, end.index);
  const isQuoted = thought.includes("<think>") || thought.split("`").length % 2 === 0 || /["']$/.test(thought);
  return isQuoted ? undefined : { thought: thought.trim(), text: text.slice(end.index + end[0].length).trimStart() };
}
