// Instructions that apply to some files only. They join the end of an agent's conversation, so that its cache holds.
import { randomUUID } from "node:crypto";
import { relative } from "node:path";
import {
  type Agent,
  cutToBytes,
  type Diagnostic,
  defineNote,
  definePlugin,
  type Host,
  type Instruction,
  type Plugin,
  type ToolInvocation,
  textOf,
  textOutput,
  z,
} from "@covey/contracts";
import { isWithin, transplant } from "@covey/internal";
import { without } from "../configuration/instructions/files.js";
import { covers } from "../configuration/instructions/rule-file.js";
import { realPath } from "../configuration/paths.js";
import { pathsOf, Subfolders } from "./places.js";
import { headingOf, lateInstruction, NOT_YET_WRITTEN, reminderOf, remindersWithin } from "./prompts.js";

/** Its profile has `injectAgentsMd: false`. */
const GETS_NONE = defineNote("instructions.none", z.boolean(), { inherit: true, mirror: "read-only" });

const MAX_BYTES = 60_000;
/** Of a small window, one file takes about a tenth. */
const BYTES_PER_TOKEN_OF_WINDOW = 0.35;
const INSTRUCTION_FILE = /(AGENTS|CLAUDE|CLAUDE\.local)\.md|\/rules\//;

interface Applying {
  name: string;
  text: string;
  /** How much of it the agent's window has room for. */
  maxBytes: number;
}

export function instructionsPlugin(): Plugin {
  return definePlugin({
    name: "covey:instructions",
    notes: [GETS_NONE],
    setup(host) {
      const late = new LateInstructions(host);
      return {
        sections: [{ name: "instructions", restate: (agent) => remindersIn(agent).join("\n\n") || undefined }],
        middleware: [
          {
            name: "instructions",
            phase: "inner",
            prepare({ profile, notes }) {
              if (profile?.injectAgentsMd === false) notes[GETS_NONE.name] = true;
            },
            prompt(submission, next) {
              late.forget();
              return next(submission);
            },
            async tool(invocation, next) {
              const { agent, tool, input } = invocation;
              if (!host.configuration.pathInstructions || !tool.access) return next(invocation);
              const accesses = tool.access(input, invocation);
              const paths = accesses.flatMap(pathsOf);
              if (await late.holdsBack(paths, invocation)) return textOutput(NOT_YET_WRITTEN, true);
              const output = await next(invocation);
              // A command that fails, as a test may, has still run there.
              const hasRun = tool.name === "Bash" && !textOf(output.content).startsWith("Permission denied: ");
              if ((output.isError && !hasRun) || GETS_NONE.get(agent)) return output;
              if (tool.effect !== "read" && paths.some((path) => INSTRUCTION_FILE.test(path))) late.forget();
              await late.send(paths, invocation);
              return output;
            },
          },
        ],
      };
    },
  });
}

class LateInstructions {
  readonly #host: Host;
  readonly #reported = new Set<string>();
  /** By a worktree's terms, or by the configuration for the project itself. */
  #subfolders = new WeakMap<object, Subfolders>();

  constructor(host: Host) {
    this.#host = host;
  }

  /** The files may have changed. */
  forget(): void {
    this.#subfolders = new WeakMap();
  }

  /**
   * An existing file must be read before it is changed, which brings its instructions. A new one would be written
   * without them, so its call is turned back once, with those that the model has not seen.
   */
  async holdsBack(paths: readonly string[], invocation: ToolInvocation): Promise<boolean> {
    const { agent, tool, callId } = invocation;
    const [path] = paths;
    if (path === undefined || (tool.name !== "Write" && tool.name !== "Edit") || GETS_NONE.get(agent)) return false;
    // A caller that is no model would not write it again.
    if (!agent.messages.at(-1)?.parts.some((part) => part.type === "call" && part.id === callId)) return false;
    const { ports, permissions } = this.#host;
    if (await ports.files.stat(path).catch(() => true)) return false;
    if (unknownTo(agent, await this.#applying(paths, invocation), remindersIn(agent)).length === 0) return false;
    if ((await permissions.assess(invocation)).decision === "deny") return false;
    await this.send(paths, invocation);
    return true;
  }

  async send(paths: readonly string[], invocation: ToolInvocation): Promise<void> {
    const { agent } = invocation;
    const applying = await this.#applying(paths, invocation);
    if (applying.length === 0) return;
    // The conversation is the record of what was sent, so forks, rewinds and compaction need no other. Nothing is awaited
    // from here to the post, since calls run side by side.
    const sent = [...remindersIn(agent), ...[...agent.state.inbox.values()].map(({ content }) => textOf(content))];
    const fresh = unknownTo(agent, applying, sent);
    if (fresh.length === 0) return;
    const content = [{ type: "text" as const, text: this.#host.redact(reminderOf(fresh)) }];
    await agent.post({ id: randomUUID(), kind: "reminder", quiet: true, content });
  }

  /** The instructions about these paths, but for a file that the call itself reads. */
  async #applying(paths: readonly string[], { agent, tool }: ToolInvocation): Promise<Applying[]> {
    const host = this.#host;
    const { spec } = agent.state;
    const reals = paths.map((path) => realOrSame(path));
    const found = reals.map((path) => this.#about(path, agent));
    if (found.every(({ own, rules }) => own.length + rules.length === 0)) return [];
    const info = await host.describeModel(spec.model).catch(() => undefined);
    const isDenied = await host.permissions.deniedFiles(spec);
    const maxBytes = Math.min(MAX_BYTES, (info?.contextWindow ?? MAX_BYTES) * BYTES_PER_TOKEN_OF_WINDOW);
    return found
      .flatMap(({ own, rules }) => [...without(own, ({ path, real }) => isDenied(path) || isDenied(real)), ...rules])
      .filter(({ path }) => tool.name !== "Read" || !reals.includes(path))
      .map(({ path, text }) => ({ name: this.#nameOf(path, agent), text, maxBytes }));
  }

  #about(path: string, { state: { spec } }: Agent) {
    const { configuration } = this.#host;
    const { paths, pathInstructions = [] } = configuration;
    const { confinedTo } = spec.ceiling;
    const worktree = confinedTo && isWithin(path, confinedTo.root) ? confinedTo : undefined;
    const root = worktree?.root ?? paths.projectRoot;
    const subfolders =
      this.#subfolders.get(worktree ?? configuration) ?? new Subfolders(paths, root, (fault) => this.#report(fault));
    this.#subfolders.set(worktree ?? configuration, subfolders);
    const speaksOf =
      (file: string) =>
      ({ scope }: Instruction) =>
        !scope || covers(scope, file);
    return {
      own: subfolders.leadingTo(path).filter(speaksOf(path)),
      rules: pathInstructions.filter(speaksOf(transplant(path, root, paths.projectRoot) ?? path)),
    };
  }

  /** From the working folder, so that it is the same in a worktree. */
  #nameOf(path: string, { state: { spec } }: Agent): string {
    const { cwd, projectRoot } = this.#host.configuration.paths;
    const original = (spec.ceiling.confinedTo && transplant(path, spec.ceiling.confinedTo.root, projectRoot)) || path;
    return isWithin(original, projectRoot) ? relative(cwd, original) : original;
  }

  #report(diagnostic: Diagnostic): void {
    if (!this.#reported.has(diagnostic.message)) this.#host.emit({ type: "diagnostic", diagnostic });
    this.#reported.add(diagnostic.message);
  }
}

/** As the agent is to be shown them: those that are neither in its system prompt nor in what was `sent`. */
function unknownTo({ state }: Agent, applying: readonly Applying[], sent: readonly string[]): string[] {
  const fresh: string[] = [];
  for (const { name, text, maxBytes } of applying) {
    const isKnown = (each: string): boolean => each.includes(headingOf(name)) || each.includes(`\n${text}\n`);
    if ([state.spec.prompt.system, ...sent, ...fresh.map((each) => `${each}\n`)].some(isKnown)) continue;
    const start = cutToBytes(text, maxBytes);
    fresh.push(lateInstruction(name, start, start !== text));
  }
  return fresh;
}

function realOrSame(path: string): string {
  try {
    return realPath(path);
  } catch {
    return path;
  }
}

function remindersIn({ messages }: Agent): string[] {
  const texts = messages.flatMap(({ role, parts }) =>
    role === "user" ? parts.flatMap((part) => (part.type === "text" ? part.text : [])) : [],
  );
  return [...new Set(texts.flatMap(remindersWithin))];
}
