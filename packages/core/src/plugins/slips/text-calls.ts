// Finds tool calls that were written as text, in the notations that models are trained on.
import { isRecord } from "@covey/internal";
import { distinct, type Fields, Reader } from "./literal.js";
import { ARGUMENT_KEYS, decoded, fits, type Offer } from "./mend.js";

export interface TextCall {
  start: number;
  end: number;
  /** Absent if not even that could be read. */
  name?: string;
  /** Absent if the call is broken. */
  input?: Fields;
  /** It stands in a code block. */
  isFenced: boolean;
}

type Read = Pick<TextCall, "name" | "input">;

/** A failed reading may have run to the end of the text, so their number is bounded. */
const MAX_FAILURES = 64;
const NAME = String.raw`(\w[\w.:-]{0,99})`;
const GAP = String.raw`\s{0,40}`;
const SPACE_OF_NAMES = String.raw`(?:\w{1,20}:|[|｜]DSML[|｜])?`;
const NAME_KEYS = ["name", "tool", "tool_name", "function", "action", "recipient_name"];
const ENVELOPE_KEYS = ["id", "type", "index", "call_id", "tool_call_id"];

/** What says that a call follows, whatever its notation. */
const OPENER = [
  `<${SPACE_OF_NAMES}(?:tool[_-]?calls?|function_calls?|tool_use|tool_code)>`,
  "<[|｜](?:tool[_▁]calls?(?:[_▁](?:section_)?begin)?|python_tag|python_start|START_ACTION)[|｜]?>",
  String.raw`<\|open\|>(?=tools|call)`,
  String.raw`\[TOOL_(?:CALLS|REQUEST)\]`,
].join("|");

/** What comes before a call's arguments and is used for nothing else. Each captures the tool's name. */
const HEADS = [
  `<${SPACE_OF_NAMES}(?:function|invoke|tool_call|tool)(?:=| name=)["']?${NAME}["']?>`, // Qwen-Coder, Llama, Claude
  String.raw`<tool_call>${GAP}(?!call:)${NAME}(?=${GAP}(?:<arg_key>|</tool_call>|\{))`, // GLM
  String.raw`\[TOOL_CALLS\]${GAP}${NAME}(?:\[CALL_ID\]\w{1,40})?(?:\[ARGS\]|(?=${GAP}\{))`, // Mistral
  String.raw`<\|tool_call_begin\|>${GAP}${NAME}${GAP}<\|tool_call_argument_begin\|>`, // Kimi
  `<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>)?${NAME}(?:<｜tool▁sep｜>)?`, // DeepSeek
  String.raw`(?:<\|channel\|>\w{1,20} )?to=(functions\.[\w-]{1,64})[^{\n]{0,80}?(?=${GAP}\{)`, // gpt-oss
  String.raw`\bcall:([\w-]{1,64})(?=\{)`, // Gemma
  `<[|｜]DSML[|｜](?!tool_calls|function_calls|parameter)${NAME}>`,
];

/** The same, but also found in ordinary text and code. */
const PLAIN_HEADS = [
  String.raw`<(?!tool_call>)([\w-]{1,64})>(?=${GAP}(?:<\w|\{))`, // The tool's name as a tag
  `^Action: ${NAME}${GAP}Action Input:`, // ReAct
  String.raw`(?<=^|[\[,>] ?)(?:print\()?${NAME}(?=\(${GAP}(?:[\w-]{1,64} ?=|[{)])|:?${GAP}\{)`, // Python
];

const TOKENS = new RegExp(
  [
    "(?<fence>^ {0,8}(?:```|~~~))",
    "(?<span>`[^`\\n]{1,2000}`)",
    `(?<head>${HEADS.join("|")})`,
    `(?<opener>${OPENER})`,
    `(?<plain>${PLAIN_HEADS.join("|")})`,
    String.raw`(?<json>\{(?=${GAP}["'][\w-]{1,64}["']${GAP}:))`,
  ].join("|"),
  "gm",
);

/** All that may lie around calls in a reply that holds nothing else. */
const WRAPPING = new RegExp(
  [
    OPENER,
    `</?${SPACE_OF_NAMES}(?:tool[_-]?calls?|function_calls?|tool_use|tool_code|tools|function|response|json|xml)>`,
    String.raw`<\|start\|>assistant|<[|｜][\w▁]{1,40}[|｜]>|<tool_call\|>|<(?:start|end)_function_call>`,
    String.raw`\[END_TOOL_REQUEST\]|</s>|functools(?=\[)`,
    "(?:```|~~~)\\w{0,20}",
  ].join("|"),
  "g",
);

const PARAMETER = new RegExp(
  String.raw`\s*<(${SPACE_OF_NAMES}param(?:eter)?)(=| name=)["']?([\w$.-]{1,100})["']?([^<>]{0,40})>`,
  "y",
);
const GLM_PARAMETER = /\s*<arg_key>([^<]{1,100})<\/arg_key>\s*<arg_value>/y;
const TAG_PARAMETER = /\s*<([\w-]{1,64})>/y;
const CLOSER = /\s*<\/[^<>]{1,100}>/y;
const BEFORE_OBJECT = /\s*(?:```\w{0,20}\s*)?(?=\{)/y;
const BEFORE_CALL = /[\s[]*(?:```\w{0,20}[\s[]*)?/y;
const BROKEN_OBJECT = new RegExp(
  String.raw`\{${GAP}["'](?:${NAME_KEYS.join("|")})["']: ?["']${NAME}["'],${GAP}["'](?:${ARGUMENT_KEYS.join("|")})["']`,
  "y",
);

export function findTextCalls(text: string, offer: Offer): TextCall[] {
  const found: TextCall[] = [];
  const tokens = new RegExp(TOKENS);
  let isFenced = false;
  let failures = 0;
  /** An opener that no call has followed yet, and where that call should begin. */
  let opened: { call: TextCall; next: number } | undefined;

  for (let token = tokens.exec(text); token && failures < MAX_FAILURES; token = tokens.exec(text)) {
    const { fence, span, head, opener, json } = token.groups ?? {};
    if (fence) isFenced = !isFenced;
    // A code span is a quotation, unless it has a line to itself.
    if (span && isWholeLine(text, token.index)) tokens.lastIndex = token.index + 1;
    if (fence || span) continue;
    const start = token.index;
    const reader = new Reader(text, json ? start : tokens.lastIndex);
    const follows = opened && start <= opened.next ? opened.call : undefined;
    if (opener) {
      reader.take(BEFORE_CALL);
      const call = follows ?? { start, end: text.length, isFenced };
      // Within a sentence, and with no call after it, it is only being spoken of.
      const isMeant = start === 0 || text[start - 1] === "\n" || /[{<]|^$/.test(text.charAt(reader.at));
      if (!follows && isMeant) found.push(call);
      opened = { call, next: reader.at };
      continue;
    }

    const isMarked = Boolean(head || follows);
    const written = token.findLast((group) => group !== undefined) ?? "";
    if (!json && !isMarked && !offer.find(written)) continue;
    const read = json ? readObject(reader, offer, isMarked) : [{ name: written, input: readArguments(reader) }];
    const isWhole = read.every(({ input }) => input);
    if (isWhole) tokens.lastIndex = Math.max(tokens.lastIndex, reader.at);
    else failures++;

    // Arguments that are not the tool's own make ordinary code, unless nothing else is in the reply.
    const isAlone = isWhole && start === 0 && reader.at >= text.trimEnd().length;
    const calls = json || isMarked || isAlone ? read : read.filter((call) => isOwn(call, offer));
    if (calls.length > 0 && follows && found.at(-1) === follows) found.pop();
    if (calls.length > 0) opened = undefined;
    for (const call of calls) {
      if (!isMarked && !offer.find(call.name ?? "")) continue;
      found.push({ ...call, start: follows?.start ?? start, end: isWhole ? reader.at : text.length, isFenced });
    }
  }
  return found;
}

/** The words in a stretch of text between calls; empty if it only wraps them. */
export function proseOf(text: string): string {
  const prose = text.replace(WRAPPING, "").trim();
  return /[^\s[\],;)`]/.test(prose) ? prose : "";
}

function isWholeLine(text: string, start: number): boolean {
  return (text[start - 1] ?? "\n") === "\n" && new Reader(text, start).take(/`\{.*\}`$/my) !== undefined;
}

function isOwn({ name = "", input }: Read, offer: Offer): boolean {
  const spec = offer.find(name);
  return spec !== undefined && input !== undefined && fits(input, spec);
}

function readArguments(reader: Reader): Fields | undefined {
  if (reader.skip("(")) {
    if (!reader.take(BEFORE_OBJECT)) return reader.fields("=", ")");
    const value = reader.value();
    return isRecord(value) && reader.skip(")") ? value : undefined;
  }
  reader.skip(":");
  const before = reader.take(BEFORE_OBJECT);
  if (!before) return readTags(reader);
  const value = reader.value();
  if (before[0].includes("```")) reader.skip("```");
  reader.take(CLOSER);
  return isRecord(value) ? value : undefined;
}

/** Each value is text, which the tool's schema later turns into what it stands for. */
function readTags(reader: Reader): Fields | undefined {
  const entries: [string, unknown][] = [];
  while (!reader.take(CLOSER)) {
    const entry = readTag(reader);
    if (!entry) return undefined;
    entries.push(entry);
  }
  return distinct(entries);
}

function readTag(reader: Reader): [string, unknown] | undefined {
  const [, tag, style, key, attributes] = reader.take(PARAMETER) ?? [];
  const glmKey = key ? undefined : reader.take(GLM_PARAMETER)?.[1];
  const name = key ?? glmKey ?? reader.take(TAG_PARAMETER)?.[1];
  const raw = name && reader.until(`</${tag ?? (glmKey ? "arg_value" : name)}>`);
  // A value that was never closed has run on into the next.
  if (!name || raw === undefined || (tag && raw.includes(`<${tag}${style}`))) return undefined;
  if (attributes?.includes('string="false"')) return [name, decoded(raw) ?? raw];
  const isExact = glmKey || style === " name=";
  return [name, isExact ? raw : raw.replace(/^\r?\n/, "").replace(/\r?\n$/, "")];
}

/** The calls that a JSON object stands for; none if it is only data. */
function readObject(reader: Reader, offer: Offer, isMarked: boolean): Read[] {
  const start = reader.at;
  const value = reader.value();
  if (isRecord(value)) {
    const list = value.tool_calls ?? value.tool_call ?? value.function_call ?? value;
    const calls = [list].flat().map((each) => asCall(each, offer, isMarked));
    return calls.every((call) => call !== undefined) ? calls : [];
  }
  reader.at = start;
  return [{ name: reader.take(BROKEN_OBJECT)?.[1] }];
}

function asCall(value: unknown, offer: Offer, isMarked: boolean): Read | undefined {
  if (!isRecord(value)) return undefined;
  if (isRecord(value.function)) return asCall(value.function, offer, isMarked);
  const keys = Object.keys(value);
  const nameKey = NAME_KEYS.find((key) => typeof value[key] === "string");
  if (!nameKey) {
    const [name = ""] = keys;
    const input = value[name];
    return keys.length === 1 && isRecord(input) && isOwn({ name, input }, offer) ? { name, input } : undefined;
  }
  const { [nameKey]: written, ...rest } = value;
  const name = String(written);
  const argumentKey = ARGUMENT_KEYS.find((key) => keys.includes(key));
  if (!argumentKey) {
    const isCall = isMarked || (keys.length > 1 && isOwn({ name, input: rest }, offer));
    return isCall ? { name, input: rest } : undefined;
  }
  const input = decoded(value[argumentKey] ?? {});
  if (!isRecord(input)) return { name };
  const hasMore = keys.some((key) => key !== nameKey && key !== argumentKey && !ENVELOPE_KEYS.includes(key));
  if (!hasMore) return { name, input };
  // With more in it, it is a tool's definition, or a call that is not clear.
  return isMarked || isOwn({ name, input }, offer) ? { name } : undefined;
}
