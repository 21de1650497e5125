import type { Argument } from "./words.js";

/** A command's arguments, read the way `getopt` would. */
export interface Arguments {
  /** `-abc` is three options. */
  options: { name: string; value?: Argument }[];
  operands: Argument[];
}

/** Splits a list that is written with spaces, which keeps the tables short. */
export function names(list: string): string[] {
  return list.split(/\s+/).filter((name) => name !== "");
}

/**
 * `valued` are the options that take a value, and `attached` those that take one only from the rest of their word.
 * With `stopAtOperand`, all from the first operand on are operands.
 */
export function readArguments(
  words: readonly Argument[],
  valued: readonly string[],
  stopAtOperand = false,
  attached: readonly string[] = [],
): Arguments {
  const found: Arguments = { options: [], operands: [] };
  const rest = words.toReversed();
  for (let word = rest.pop(); word; word = rest.pop()) {
    if (word.value === "--") break;
    if (/^-./s.test(word.value)) found.options.push(...optionsIn(word, valued, attached, rest));
    else if (found.operands.push(word) && stopAtOperand) break;
  }
  return { options: found.options, operands: found.operands.concat(rest.reverse()) };
}

/** The options among these that are one of `wanted`. A long one may be cut short, as most programs allow. */
export function optionsNamed({ options }: Arguments, wanted: readonly string[]): Arguments["options"] {
  return options.filter(({ name }) =>
    wanted.some((one) => (name.startsWith("--") ? one.startsWith(name) : one === name)),
  );
}

export function hasOption(found: Arguments, wanted: readonly string[]): boolean {
  return optionsNamed(found, wanted).length > 0;
}

export function valuesOf(options: Arguments["options"]): Argument[] {
  return options.flatMap(({ value }) => value ?? []);
}

/** What follows the first `length` characters of a word. */
export function tailOf(word: Argument, length: number): Argument {
  const value = word.value.slice(length);
  return { value, typed: value, knownStart: word.knownStart?.slice(length) };
}

function optionsIn(
  word: Argument,
  valued: readonly string[],
  attached: readonly string[],
  /** The words that follow, the next one last. A value is taken from it. */
  rest: Argument[],
): Arguments["options"] {
  const text = word.value;
  if (text.startsWith("--")) {
    const equals = text.indexOf("=");
    if (equals > 0) return [{ name: text.slice(0, equals), value: tailOf(word, equals + 1) }];
    if (valued.includes(text)) return [{ name: text, value: rest.pop() }];
    // It may be one of those cut short, or another option altogether, so the next word counts in both ways.
    return [{ name: text, value: valued.some((name) => name.startsWith(text)) ? rest.at(-1) : undefined }];
  }
  const options: Arguments["options"] = [];
  for (let index = 1; index < text.length; index++) {
    const name = `-${text[index]}`;
    if (attached.includes(name)) return [...options, { name, value: tailOf(word, index + 1) }];
    if (valued.includes(name)) {
      return [...options, { name, value: index + 1 < text.length ? tailOf(word, index + 1) : rest.pop() }];
    }
    if (!options.some((option) => option.name === name)) options.push({ name });
  }
  return options;
}
