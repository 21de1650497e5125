// Parts a model's thinking from its reply, where the server has left both in the text.
import type { SessionEvent } from "@covey/contracts";

const BLOCKS: readonly (readonly [open: RegExp, close: RegExp])[] = [
  [/^\s*<(?:seed:)?(?:think|thinking|thought)>/, /<\/(?:seed:)?(?:think|thinking|thought)>/],
  [/^\s*\[THINK\]/, /\[\/THINK\]/],
  [/^\s*◁think▷/, /◁\/think▷/],
  [/^\s*<\|channel>thought/, /<channel\|>/],
  [/^\s*(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>/, /<\|end\|>/],
];
const FINAL = /^\s*(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>/;
const MAX_BLOCKS = 8;
/** All that `BLOCKS` and `FINAL` can begin with, written out so that a part of one can be told. */
const OPENINGS = [
  ...["think", "thinking", "thought"].flatMap((tag) => [`<${tag}>`, `<seed:${tag}>`]),
  ...["[THINK]", "◁think▷", "<|channel>thought"],
  ...["analysis", "final"].flatMap((name) =>
    ["", "<|start|>assistant"].map((start) => `${start}<|channel|>${name}<|message|>`),
  ),
];
const MAX_CLOSING_CHARS = 20;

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

/** Takes the pieces of one reply as they come, and gives of each what is not thinking. A tag may be cut anywhere. */
function answerPieces(): (piece: string) => string {
  let held = "";
  let close: RegExp | undefined;
  let hasTags = false;
  let isAnswering = false;
  return (piece) => {
    if (isAnswering) return piece;
    held += piece;
    for (;;) {
      if (close) {
        const end = close.exec(held);
        held = end ? held.slice(end.index + end[0].length) : held.slice(-MAX_CLOSING_CHARS);
        if (!end) return "";
      }
      const block = BLOCKS.find(([open]) => open.test(held));
      const open = block?.[0] ?? FINAL;
      close = block?.[1];
      if (!open.test(held)) break;
      held = held.replace(open, "");
      hasTags = true;
    }
    const start = held.trimStart();
    if (OPENINGS.some((tag) => tag.startsWith(start))) return "";
    isAnswering = true;
    return hasTags ? start : held;
  };
}

/**
 * Gives a session's events back, but for the deltas that are no part of the root's answer. It must hear each reply from
 * its start, so it runs where the session is held.
 */
export function onlyAnswerDeltas(): (event: SessionEvent) => SessionEvent | undefined {
  let take = answerPieces();
  return (event) => {
    const isRoot = "agentId" in event && event.agentId === "root";
    if (event.type === "delta") {
      const text = isRoot && event.kind === "text" && take(event.text);
      return text ? { ...event, text } : undefined;
    }
    const endsReply = event.type === "entry" ? ["reply", "settled"].includes(event.entry.type) : event.type === "retry";
    if (isRoot && endsReply) take = answerPieces();
    return event;
  };
}

/** Some chat templates write the opening tag themselves, so that only the closing one arrives. */
function unopened(text: string): ReturnType<typeof splitThinking> {
  const end = /(?<! )<\/think>(?!`)/.exec(text);
  if (!end) return undefined;
  const thought = text.slice(0, end.index);
  const isQuoted = thought.includes("<think>") || thought.split("`").length % 2 === 0 || /["']$/.test(thought);
  return isQuoted ? undefined : { thought: thought.trim(), text: text.slice(end.index + end[0].length).trimStart() };
}
