import {
  type Block,
  definePlugin,
  type Message,
  type ModelCall,
  modelName,
  type Plugin,
  type Prompt,
  ProviderError,
} from "@covey/contracts";
import { type ShortRoles, shortPrompt } from "./short-prompt.js";

const SMALL_WINDOW = 32_000;
const CHILD_USAGE = /\n<usage>total_tokens: [^<]*<\/usage>(?=\n<receipt>|$)/;

const trimmed = new WeakMap<Message, Message>();

/** Sends a model with a small window the short form of an agent's prompt. The stored prompt stays whole, for a larger model. */
export function smallWindowPlugin(shortRoles: ShortRoles): Plugin {
  return definePlugin({
    name: "covey:small-window",
    required: true,
    setup(host) {
      const shortened = new WeakMap<Prompt, Prompt>();
      const foundSmall = new Set<string>();
      const told = new Set<string>();

      const warn = (path: string, message: string): void => {
        if (!told.has(message)) host.emit({ type: "diagnostic", diagnostic: { path, severity: "warning", message } });
        told.add(message);
      };
      const shorten = ({ prompt: full, model }: ModelCall["request"]): Prompt => {
        const { prompt, cuts, isOver } = shortPrompt(full, shortRoles);
        const because = `Its window is under ${SMALL_WINDOW.toLocaleString("en-US")} tokens`;
        if (cuts.length > 0) warn(modelName(model), `${because}, so these are cut or left out: ${cuts.join("; ")}.`);
        if (isOver) warn(modelName(model), `${because}, and a long profile or many tools take over 2,000 of them.`);
        shortened.set(full, prompt);
        return prompt;
      };
      const short = (call: ModelCall): ModelCall => {
        const { request } = call;
        return { ...call, request: { ...request, prompt: shortened.get(request.prompt) ?? shorten(request) } };
      };

      const isSmall = ({ purpose, info, request }: ModelCall): boolean =>
        purpose === "turn" && (info.contextWindow < SMALL_WINDOW || foundSmall.has(modelName(request.model)));

      return {
        middleware: [
          {
            name: "small window's results",
            // Compaction reads the conversation anew, so this lies inside it.
            phase: "retry",
            model(call, next) {
              if (!isSmall(call)) return next(call);
              return next({ ...call, request: { ...call.request, messages: call.request.messages.map(withoutUsage) } });
            },
          },
          {
            name: "small window",
            phase: "context",
            async model(call, next) {
              if (call.purpose !== "turn") return next(call);
              if (isSmall(call)) return next(short(call));
              try {
                return await next(call);
              } catch (error) {
                // A server whose window was not known may name it when even a compacted request does not fit.
                const cause = error instanceof Error ? error.cause : undefined;
                const window = ProviderError.is(cause) ? cause.details.contextLimit : undefined;
                if (!window || window >= SMALL_WINDOW) throw error;
                foundSmall.add(modelName(call.request.model));
                return next(short({ ...call, request: { ...call.request, messages: [...call.agent.messages] } }));
              }
            },
          },
        ],
      };
    },
  });
}

/** A small model tends to pass on the figures that end a child's result, in place of its answer. */
function withoutUsage(message: Message): Message {
  if (message.role !== "user") return message;
  const trim = (block: Block): Block =>
    block.type === "text" ? { ...block, text: block.text.replace(CHILD_USAGE, "") } : block;
  const known = trimmed.get(message) ?? {
    ...message,
    parts: message.parts.map((part) => (part.type === "result" ? { ...part, content: part.content.map(trim) } : part)),
  };
  trimmed.set(message, known);
  return known;
}
