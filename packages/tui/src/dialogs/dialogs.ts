import { messageOf } from "@covey/contracts";
import type { Dialog, DialogText } from "./dialog.js";
import { Menu, type MenuSpec } from "./menu.js";
import { type PromptSpec, TextPrompt } from "./text-prompt.js";

/** Dialogs as promises, so that a flow of several reads from top to bottom. Esc gives undefined. */
export class Dialogs {
  readonly #open: Dialog[] = [];
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get current(): Dialog | undefined {
    return this.#open.at(-1);
  }

  async choose<T>(spec: MenuSpec<T>): Promise<T | undefined> {
    return (await this.chooseAll(spec))[0];
  }

  chooseAll<T>(spec: MenuSpec<T>): Promise<T[]> {
    return this.#present((done) => new Menu(spec, done));
  }

  async confirm(text: DialogText, yes: string): Promise<boolean> {
    const options = [
      { label: yes, value: true },
      { label: "Cancel", value: false },
    ];
    return (await this.choose({ ...text, options, escape: "cancel" })) === true;
  }

  async show(text: DialogText): Promise<void> {
    await this.choose({ ...text, options: [] });
  }

  ask(spec: PromptSpec): Promise<string | undefined> {
    return this.#present((done) => new TextPrompt(spec, done));
  }

  /** Asks again, with the reason and what was typed, for as long as `take` throws. */
  async askUntil<T>(spec: PromptSpec, take: (text: string) => T | Promise<T>): Promise<T | undefined> {
    const text = await this.ask(spec);
    try {
      return text === undefined ? undefined : await take(text);
    } catch (error) {
      return this.askUntil({ ...spec, initial: text, fault: messageOf(error) }, take);
    }
  }

  #present<T>(make: (done: (result: T) => void) => Dialog): Promise<T> {
    return new Promise((resolve) => {
      const dialog = make((result) => {
        this.#open.splice(this.#open.indexOf(dialog), 1);
        resolve(result);
      });
      this.#open.push(dialog);
      this.#changed();
    });
  }
}
