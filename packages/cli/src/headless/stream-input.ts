// `--input-format stream-json`: prompts and control requests on standard input, one JSON object a line.
import { randomUUID } from "node:crypto";
import { type Block, CoveyError, messageOf, type PermissionMode, type Session, z } from "@covey/contracts";
import { measureImage } from "@covey/internal/images";
import type { Cli } from "../cli.js";

const MAX_LINE_MB = 32;
const MAX_IMAGE_MB = 5;
const MAX_IMAGE_SIDE = 8000;

const contentSchema = z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]);
const promptSchema = z.object({ message: z.object({ role: z.literal("user").optional(), content: contentSchema }) });
const imageSchema = z.object({ source: z.object({ type: z.literal("base64"), data: z.string() }) });
const controlSchema = z.object({ request_id: z.string(), request: z.looseObject({ subtype: z.string() }) });

/** A prompt, or why a line is none. */
type Input = Block[] | CoveyError;

/** Gives any `task`, and then the prompts in order. It reads ahead, so that a control request takes effect while a prompt is at work. */
export async function* streamedPrompts(
  cli: Cli,
  session: Session,
  task: string,
  signal: AbortSignal,
): AsyncGenerator<Input> {
  const waiting: Input[] = task ? [[{ type: "text", text: task }]] : [];
  let hasEnded = false;
  let wake = (): void => {};
  const read = async (): Promise<void> => {
    let number = 0;
    for await (const line of lines(process.stdin.setEncoding("utf8"))) {
      number++;
      const input = await readLine(cli, session, line).catch(
        (error) => new CoveyError(`Line ${number} of standard input is skipped: ${messageOf(error)}`),
      );
      if (input) waiting.push(input);
      wake();
    }
  };
  const end = (): void => {
    hasEnded = true;
    wake();
  };
  signal.addEventListener("abort", end);
  read()
    .catch((error) => waiting.push(new CoveyError(`Standard input cannot be read: ${messageOf(error)}`)))
    .finally(end);
  while (!signal.aborted && (waiting.length > 0 || !hasEnded)) {
    const next = waiting.shift();
    if (next) yield next;
    else {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  }
}

/** Null stands for a line that is too long, which is given up as soon as that is known. */
async function* lines(chunks: AsyncIterable<string>): AsyncGenerator<string | null> {
  let line: string | null = "";
  for await (const chunk of chunks) {
    for (const [index, piece] of chunk.split("\n").entries()) {
      if (index > 0) {
        if (line !== null) yield line;
        line = "";
      }
      if (line === null) continue;
      line += piece;
      if (line.length <= MAX_LINE_MB * 1024 * 1024) continue;
      line = null;
      yield null;
    }
  }
  if (line) yield line;
}

async function readLine(cli: Cli, session: Session, line: string | null): Promise<Block[] | undefined> {
  if (line === null) throw new Error(`it is over ${MAX_LINE_MB} MB.`);
  if (!line.trim()) return undefined;
  const value = parseJson(line.trim());
  const { type } = Object(value);
  if (type === "keep_alive") return undefined;
  if (type === "control_request") return control(cli, session, value);
  const content = type === "user" ? promptSchema.safeParse(value).data?.message.content : undefined;
  if (content === undefined)
    throw new Error('a prompt has the form {"type": "user", "message": {"role": "user", "content": "…"}}.');
  return typeof content === "string" ? [{ type: "text", text: content }] : content.map(blockOf);
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw new Error("it is not JSON. Write each object on one line.");
  }
}

function blockOf(block: { type: string; text?: unknown }): Block {
  if (block.type === "text" && typeof block.text === "string") return { type: "text", text: block.text };
  const data = block.type === "image" ? imageSchema.safeParse(block).data?.source.data : undefined;
  if (data === undefined)
    throw new Error(
      `a prompt holds text blocks and base64 images, and this ${JSON.stringify(block.type)} block is neither.`,
    );
  // An image that the provider refuses would fail every later request of the session.
  const bytes = Buffer.from(data, "base64");
  const image = measureImage(bytes);
  if (!image) throw new Error("its image is not a PNG, JPEG, GIF or WebP.");
  if (data.length > MAX_IMAGE_MB * 1024 * 1024 || Math.max(image.width, image.height) > MAX_IMAGE_SIDE)
    throw new Error(`its image is over ${MAX_IMAGE_MB} MB, or over ${MAX_IMAGE_SIDE} pixels on a side.`);
  return { type: "image", mediaType: image.mediaType, data: bytes.toString("base64") };
}

async function control(cli: Cli, session: Session, value: unknown): Promise<undefined> {
  const parsed = controlSchema.safeParse(value).data;
  if (!parsed) throw new Error("a control_request needs a request_id, and a request with a subtype.");
  const response = await obey(session, parsed.request).then(
    () => ({ subtype: "success", response: {} }),
    (error) => ({ subtype: "error", error: messageOf(error) }),
  );
  const answer = { type: "control_response", response: { ...response, request_id: parsed.request_id } };
  cli.printJson({ ...answer, session_id: session.id, uuid: randomUUID() });
  return undefined;
}

async function obey(session: Session, { subtype, ...fields }: z.infer<typeof controlSchema>["request"]): Promise<void> {
  if (subtype === "interrupt") return session.interrupt();
  if (subtype === "set_permission_mode") return session.setMode(String(fields.mode) as PermissionMode);
  if (subtype === "set_model") {
    if (typeof fields.model !== "string") throw new Error("set_model needs a model.");
    return session.setModel(fields.model);
  }
  if (subtype !== "initialize")
    throw new Error(`${subtype} is not supported. Covey takes interrupt, set_model and set_permission_mode.`);
  // A caller that sets hooks here must not go on believing that they guard the run.
  const isGiven = (value: unknown): boolean => (value instanceof Object ? Object.keys(value).length > 0 : !!value);
  const given = Object.keys(fields).filter((key) => isGiven(fields[key]));
  if (given.length > 0) throw new Error(`initialize takes no ${given.join(", ")}. Use flags and settings.`);
}
