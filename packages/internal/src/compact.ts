// What a `compacted` entry does to a conversation. The texts here are part of the stored format.
import { type Block, cutToBytes, type Entry, type Message, type ReplyPart } from "@covey/contracts";

type Compaction = Omit<Extract<Entry, { type: "compacted" }>, "type">;

const text = (words: string): Block[] => [{ type: "text", text: words }];
const CLEARED = text("[This result was cleared to make room. Repeat the call if you still need it.]");

/** A file that a prompt named with `@`. Nothing in its text can close the tag. */
const ATTACHED = /^@(.+) has been read for you\. .*\n<attached-file>\n[\s\S]*?\n<\/attached-file>/gm;

const RESTATED = "<system-reminder>The conversation was shortened to make room. This still holds:\n\n";

export function compact(messages: readonly Message[], compaction: Compaction): Message[] {
  const { clearBefore = 0, clearFilesBefore = 0, clipTo, clipAllBefore, summary, allReasoning, restated } = compaction;
  const shrunk = messages.map((whole, index): Message => {
    const message = index < clearFilesBefore ? withoutFiles(whole) : whole;
    if (message.role === "assistant") {
      const parts = message.parts.filter((part) => part.type !== "reasoning" || (part.portable && !allReasoning));
      const clipsReplies = clipAllBefore !== undefined && clipTo !== undefined;
      return { ...message, parts: clipsReplies ? parts.flatMap((part) => clipReplyPart(part, clipTo)) : parts };
    }
    if (message.isTask && index >= (clipAllBefore ?? 0)) return message;
    const parts = message.parts.map((part) => {
      if (part.type !== "result") return clip(part, clipTo);
      return { ...part, content: index < clearBefore ? CLEARED : part.content.map((block) => clip(block, clipTo)) };
    });
    return { ...message, parts };
  });
  const shortened: Message[] = summary
    ? [
        ...shrunk.filter((_, index) => summary.keep.includes(index)),
        { role: "user", parts: text(summary.text) },
        ...shrunk.slice(summary.before),
      ]
    : shrunk;
  if (restated === undefined) return shortened;
  const current = shortened.filter((message) => !isRestatement(message));
  return restated ? [...current, { role: "user", parts: text(`${RESTATED}${restated}\n</system-reminder>`) }] : current;
}

/** A task with only the names of the files that went with it. Their pictures, which follow their text, go too. */
export function withoutFiles(message: Message): Message {
  if (message.role !== "user" || !message.isTask) return message;
  let followsFile = false;
  const parts = message.parts.flatMap((part): (typeof part)[] => {
    if (part.type !== "text") return followsFile ? [] : [part];
    const text = part.text.replace(ATTACHED, "[The copy of @$1 was cleared to make room. Read it if you need it.]");
    followsFile = text !== part.text;
    return [{ ...part, text }];
  });
  return { ...message, parts };
}

function isRestatement(message: Message): boolean {
  const [first] = message.parts;
  return message.role === "user" && !message.isTask && first?.type === "text" && first.text.startsWith(RESTATED);
}

function clip(block: Block, limit: number | undefined): Block {
  if (limit === undefined) return block;
  if (block.type === "image") return { type: "text", text: "[An image was left out to make room.]" };
  return block.text.length <= limit ? block : { type: "text", text: clipText(block.text, limit) };
}

function clipReplyPart(part: ReplyPart, limit: number): ReplyPart[] {
  if (part.type === "text") return [{ ...part, text: clipText(part.text, limit) }];
  if (part.type === "reasoning") return part.text.length <= limit ? [part] : [];
  const clipValue = (value: unknown): unknown => {
    const whole = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
    return whole.length <= limit ? value : clipText(whole, limit);
  };
  const input = Object.fromEntries(Object.entries(part.input).map(([name, value]) => [name, clipValue(value)]));
  // Thousands of small arguments are as bad as one large one.
  const isStillLong = JSON.stringify(input).length > 8 * limit;
  return [{ ...part, input: isStillLong ? { arguments: clipValue(input) } : input }];
}

function clipText(whole: string, limit: number): string {
  if (whole.length <= limit) return whole;
  // The end is kept too: it is where a result names its agent or its file.
  const end = whole.slice(-Math.floor(limit / 4)).toWellFormed();
  return `${cutToBytes(whole, limit / 2)}\n[Cut to make room.]\n${end}`;
}
