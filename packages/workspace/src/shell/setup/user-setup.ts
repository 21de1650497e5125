// What the person's own shell files add for commands. Imported on the first command of a person who has a shell.
import { isAbsolute, resolve } from "node:path";
import { messageOf, type Shell, type ShellSetup } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import type { Environment } from "../../environment.js";
import { realPath } from "../../files/real-path.js";
import { foldersOf, helperPath } from "../programs.js";
import { realSecrets } from "../stream-filters.js";
import { type Captured, capture } from "./capture.js";
import { functionsFor } from "./functions.js";
import { kindOf, startUpFiles, withSourced } from "./start-up-files.js";
import { newVariables, SECRET_NAME } from "./variables.js";

/** The shell is started once. What is used of it depends on where a session's agents can write. */
export class UserSetup {
  readonly #env: Environment;
  readonly #secrets: () => readonly string[];
  readonly #shell: Pick<Shell, "run" | "release">;
  #captured: Promise<Captured> | undefined;

  constructor(env: Environment, secrets: () => readonly string[], shell: Pick<Shell, "run" | "release">) {
    this.#env = env;
    this.#secrets = secrets;
    this.#shell = shell;
  }

  async for(writable: readonly string[]): Promise<ShellSetup | undefined> {
    const { SHELL: program = "", HOME: home = "", PATH = helperPath(this.#env) } = this.#env;
    const kind = isAbsolute(program) && isAbsolute(home) ? kindOf(program) : undefined;
    const files = kind ? startUpFiles(kind, home, this.#env) : [];
    if (!kind || files.length === 0) return undefined;
    const places = [...writable, ...writable.map(real)];
    const isWritable = (path: string): boolean =>
      [resolve(path), real(path)].some((each) => places.some((place) => isWithin(each, place)));
    const unused = (why: string): ShellSetup => ({
      variables: {},
      functionsFor: () => "",
      problem: `Commands do not get the PATH and functions of ${program}: ${why}, or turn the setting shellSetup off.`,
    });
    // Whoever can write what the shell reads could have anything run unasked, outside any sandbox.
    const exposed = [home, program, ...withSourced(files, home)].find(isWritable);
    if (exposed) return unused(`agents can write to ${exposed}. Work in another folder`);

    const path = foldersOf(PATH).filter((folder) => !isWritable(folder));
    this.#captured ??= capture({ program, kind, files, home, path: path.join(":") || "/usr/bin:/bin" }, this.#shell);
    try {
      return this.#usable(await this.#captured, isWritable, kind === "zsh" ? program : undefined);
    } catch (error) {
      return unused(messageOf(error).replace(/\.$/, ""));
    }
  }

  #usable(captured: Captured, isWritable: (path: string) => boolean, zsh: string | undefined): ShellSetup {
    const own = [...captured.exported].flatMap(([name, value]) =>
      SECRET_NAME.test(name) && !isAbsolute(value) ? value : [],
    );
    const keys = realSecrets([...this.#secrets(), ...own]);
    const holdsSecret = (text: string): boolean => keys.some((key) => text.includes(key));
    const parts = {
      ...captured,
      functions: new Map([...captured.functions].filter(([, text]) => !holdsSecret(text))),
      locals: new Map(
        [...captured.locals].filter(
          ([name, text]) => !captured.exported.has(name) && !SECRET_NAME.test(name) && !holdsSecret(text),
        ),
      ),
    };
    return {
      variables: newVariables(captured.exported, this.#env, { isWritable, holdsSecret }),
      functionsFor: (script, terms) => functionsFor(script, parts, terms, zsh),
    };
  }
}

function real(path: string): string {
  try {
    return realPath(path);
  } catch {
    return path;
  }
}
